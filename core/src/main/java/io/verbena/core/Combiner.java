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

  /** Fewer are copied sooner than a loop over an array is set up. */
  private static final long FEW_BYTES = 512;

  private static final long LONG_STEP = 32 * STEP;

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

  /** Whether results can be put straight into a place, if no NaNs are to be unified. */
  boolean canFill(Place out) {
    return out.address != 0 || (kernel != null && out.isArrayFor(kernel));
  }

  /**
   * Sets a place that it {@link #canFill} to {@code left op right}, and gives the failure of a
   * user's function.
   *
   * @param unifies whether other ranks compute the same, and must get the same bits
   */
  @Nullable Fault apply(Place left, Place right, Place out, boolean unifies) {
    Reducer.Kernel predefined = kernel;
    if (predefined == null) {
      UserOp function = (UserOp) requireNonNull(op);
      return engine.userFunctions.apply(function, type, left, right, out.address, out.bytes);
    }
    apply(predefined, left, right, out, unifies, engine);
    return null;
  }

  /** Null for a function of the program's. */
  Reducer.@Nullable Kernel kernel() {
    return kernel;
  }

  static void apply(
      Reducer.Kernel kernel, Place left, Place right, Place out, boolean unifies, Engine engine) {
    if (left.address != 0 && right.address != 0 && out.address != 0) {
      kernel.apply(left.address, right.address, out.address, out.bytes);
    } else if (out.address != 0 && out.bytes < FEW_BYTES) {
      applyToCopies(kernel, left, right, out, engine.scratch());
    } else if (right.isArrayFor(kernel)) {
      applyToArray(kernel, left, right, out, engine.scratch());
    } else if (left.isArrayFor(kernel)) {
      // Every predefined operation commutes.
      applyToArray(kernel, right, left, out, engine.scratch());
    } else if (out.address == 0) {
      right.copyTo(0, out, out.bytes, engine);
      applyToArray(kernel, left, out, out, engine.scratch());
    } else {
      applyToCopies(kernel, left, right, out, engine.scratch());
    }
    if (unifies) {
      kernel.unifyNaNs(out.address, out.bytes);
    }
  }

  private static void applyToArray(
      Reducer.Kernel kernel, Place any, Place array, Place out, long scratch) {
    long most = any.address != 0 ? LONG_STEP : STEP;
    for (long done = 0; done < out.bytes; done += most) {
      int step = (int) Math.min(most, out.bytes - done);
      kernel.applyToArray(
          any.view(done, step, scratch),
          requireNonNull(array.array()),
          array.offset() + done,
          out.array(),
          out.offset() + done,
          step);
    }
  }

  private static void applyToCopies(
      Reducer.Kernel kernel, Place left, Place right, Place out, long scratch) {
    for (long done = 0; done < out.bytes; done += STEP) {
      long step = Math.min(STEP, out.bytes - done);
      kernel.apply(
          left.view(done, step, scratch),
          right.view(done, step, scratch + STEP),
          out.address + done,
          step);
    }
  }
}
