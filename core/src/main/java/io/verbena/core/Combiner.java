package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Datatype;
import io.verbena.ErrorKind;
import io.verbena.Op;
import io.verbena.Reduction;
import io.verbena.Span;
import io.verbena.UserOp;
import io.verbena.core.pack.Reducer;
import org.jspecify.annotations.Nullable;

/** Applies a reduction to places of any kind. It is reused. */
final class Combiner {
  /** A multiple of every kernel's grain, and small enough for the first-level cache. */
  private static final long STEP = 6 << 10;

  private final Engine engine;
  private @Nullable Reduction op;
  private Datatype type = Datatype.BYTE;
  private Reducer.@Nullable Kernel kernel;

  Combiner(Engine engine) {
    this.engine = engine;
  }

  /** Whether a buffer suits so many bytes of results of reducing the data. */
  static @Nullable Fault objectionToResult(Span data, Span result, long bytes) {
    boolean alike =
        bytes == 0
            || result.bytes() == 0
            || data.datatype().fingerprint(bytes) == result.datatype().fingerprint(bytes);
    if (alike && result.bytes() == bytes) {
      return null;
    }
    String share = bytes == data.bytes() ? "" : " with " + bytes + " bytes for this rank";
    return new Fault(
        alike ? ErrorKind.COUNT : ErrorKind.TYPE,
        "the data is " + data + share + ", but the result is " + result);
  }

  /** Takes an operation and the data's type, or says why they do not fit. */
  @Nullable Fault use(Reduction reduction, Datatype datatype) {
    // A type without data stands for any.
    Datatype own = datatype.size() == 0 ? Datatype.INT : datatype;
    op = reduction;
    type = own;
    kernel = reduction instanceof Op predefined ? Reducer.kernel(predefined, own) : null;
    boolean fits = kernel != null;
    if (reduction instanceof UserOp user) {
      Datatype element = user.element();
      type = element != null ? element : own;
      fits = datatype.size() == 0 || type.elementMask() == own.elementMask();
    }
    return fits ? null : new Fault(ErrorKind.OP, reduction + " is not defined on " + datatype);
  }

  /** The packed bytes that must stay together. */
  long grain() {
    return kernel != null ? kernel.grain : type.size();
  }

  /**
   * Sets native memory to {@code left op right}, and gives the failure of a user's function.
   *
   * @param unifies whether other ranks compute the same, and must get the same bits
   */
  @Nullable Fault apply(Place left, Place right, long out, long bytes, boolean unifies) {
    Reducer.Kernel predefined = kernel;
    if (predefined == null) {
      return engine.userFunctions.apply((UserOp) requireNonNull(op), type, left, right, out, bytes);
    }
    apply(predefined, left, right, out, bytes, unifies, engine);
    return null;
  }

  /** Null for a function of the program's. */
  Reducer.@Nullable Kernel kernel() {
    return kernel;
  }

  static void apply(
      Reducer.Kernel predefined,
      Place left,
      Place right,
      long out,
      long bytes,
      boolean unifies,
      Engine engine) {
    if (left.address != 0 && right.address != 0) {
      predefined.apply(left.address, right.address, out, bytes);
    } else {
      long scratch = engine.scratch();
      for (long done = 0; done < bytes; done += STEP) {
        long step = Math.min(STEP, bytes - done);
        predefined.apply(
            left.view(done, step, scratch),
            right.view(done, step, scratch + STEP),
            out + done,
            step);
      }
    }
    if (unifies) {
      predefined.unifyNaNs(out, bytes);
    }
  }
}
