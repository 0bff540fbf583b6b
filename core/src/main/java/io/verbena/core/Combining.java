package io.verbena.core;

import io.verbena.Datatype;
import io.verbena.Op;
import io.verbena.core.pack.Reducer;
import io.verbena.spi.Memory;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an accumulating access does to native memory, for an origin and for a target alike. */
final class Combining {
  /** A multiple of the packed size of every type in {@link #BASES}. */
  static final int GRAIN = 48;

  /** What accumulates work on. A frame names one by its place here. The primitives come last. */
  static final List<Datatype> BASES =
      List.of(
          Datatype.FLOAT_COMPLEX,
          Datatype.DOUBLE_COMPLEX,
          Datatype.INT_INT,
          Datatype.SHORT_INT,
          Datatype.LONG_INT,
          Datatype.FLOAT_INT,
          Datatype.DOUBLE_INT,
          Datatype.UNSIGNED_BYTE,
          Datatype.BYTE,
          Datatype.BOOLEAN,
          Datatype.CHAR,
          Datatype.SHORT,
          Datatype.INT,
          Datatype.LONG,
          Datatype.FLOAT,
          Datatype.DOUBLE);

  /** It differs from BYTE only in name, as the pairs before it may from other types. */
  private static final int FIRST_PRIMITIVE = BASES.indexOf(Datatype.UNSIGNED_BYTE);

  private Combining() {}

  /** The place in {@link #BASES} of what a type consists of, or -1 if it is a mixture. */
  static int baseOf(Datatype type) {
    for (int base = 0; base < BASES.size(); base++) {
      Datatype candidate = BASES.get(base);
      if (candidate.elementMask() == type.elementMask()
          && (base > FIRST_PRIMITIVE || type.consistsOf(candidate))) {
        return base;
      }
    }
    return -1;
  }

  static boolean isPrimitive(int base) {
    return base >= FIRST_PRIMITIVE;
  }

  /**
   * @param kernel the operation's, if it has one
   */
  static void combine(Op op, Reducer.@Nullable Kernel kernel, long operands, long at, long bytes) {
    if (kernel != null) {
      kernel.apply(operands, at, at, bytes);
    } else if (op == Op.REPLACE) {
      Memory.copy(operands, at, bytes);
    }
  }

  /**
   * @param operands the expected element, and one word on, its replacement
   */
  static void swap(long operands, long at, long bytes) {
    if (MemorySegment.mismatch(Memory.ALL, operands, operands + bytes, Memory.ALL, at, at + bytes)
        < 0) {
      Memory.copy(operands + Long.BYTES, at, bytes);
    }
  }
}
