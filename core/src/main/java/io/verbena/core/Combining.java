package io.verbena.core;

import io.verbena.Datatype;
import io.verbena.Element;
import io.verbena.Op;
import io.verbena.core.pack.Reducer;
import io.verbena.spi.Memory;
import java.lang.foreign.MemorySegment;

/** What an accumulating access does to native memory, for an origin and for a target alike. */
final class Combining {
  private Combining() {}

  static boolean isDefined(Op op, Datatype type) {
    return op == Op.REPLACE || op == Op.NO_OP || Reducer.supports(op, type);
  }

  static void combine(Op op, Element element, long operands, long at, long bytes) {
    if (op == Op.REPLACE) {
      Memory.copy(operands, at, bytes);
    } else if (op != Op.NO_OP) {
      long count = bytes >> Integer.numberOfTrailingZeros(element.bytes());
      Reducer.reduce(op, element, operands, at, count);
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
