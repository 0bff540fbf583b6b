package io.verbena.linux;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The segments that run from an offset in an array to its end, kept so that a transfer which comes
 * again allocates nothing. It starts afresh when it is full. One thread at a time may call.
 */
final class Tails {
  private static final int SLOT_BITS = 12;
  private static final int SLOTS = 1 << SLOT_BITS;
  private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

  private final @Nullable Object[] arrays = new Object[SLOTS];
  private final @Nullable MemorySegment[] tails = new MemorySegment[SLOTS];
  private int count;

  /**
   * @param array of a primitive type other than boolean
   * @param offset in bytes
   */
  @SuppressWarnings("ReferenceEquality")
  MemorySegment of(Object array, long offset) {
    if (count == SLOTS / 2) {
      Arrays.fill(tails, null);
      Arrays.fill(arrays, null);
      count = 0;
    }
    long hash = (System.identityHashCode(array) + offset) * GOLDEN_RATIO;
    int slot = (int) (hash >>> (Long.SIZE - SLOT_BITS));
    for (MemorySegment tail; (tail = tails[slot]) != null; slot = (slot + 1) % SLOTS) {
      if (arrays[slot] == array && tail.address() == offset) {
        return tail;
      }
    }
    MemorySegment tail = whole(array).asSlice(offset);
    arrays[slot] = array;
    tails[slot] = tail;
    count++;
    return tail;
  }

  private static MemorySegment whole(Object array) {
    return switch (array) {
      case byte[] bytes -> MemorySegment.ofArray(bytes);
      case char[] chars -> MemorySegment.ofArray(chars);
      case short[] shorts -> MemorySegment.ofArray(shorts);
      case int[] ints -> MemorySegment.ofArray(ints);
      case long[] longs -> MemorySegment.ofArray(longs);
      case float[] floats -> MemorySegment.ofArray(floats);
      default -> MemorySegment.ofArray((double[]) array);
    };
  }
}
