package io.verbena.objects;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Memory for encoded objects. The collector frees it, so it outlasts its job and no request can
 * leak it. A few arrays are kept for reuse, since a new one is zeroed and in no cache. Any thread
 * may call.
 */
public final class MessageMemory {
  private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;
  private static final int SHORTEST_SPARE = 8 << 10;
  private static final int LONGEST_SPARE = 2 << 20;

  /** At most one for each power of two, so 4 MiB in all. */
  private static final AtomicReferenceArray<byte[]> SPARES =
      new AtomicReferenceArray<>(sizeClass(LONGEST_SPARE) + 1);

  private MessageMemory() {}

  /** Just so many bytes, with undefined contents. */
  public static MemorySegment take(long bytes) {
    return bytes <= LONGEST_ARRAY
        ? MemorySegment.ofArray(takeArray((int) bytes)).asSlice(0, bytes)
        : Arena.ofAuto().allocate(bytes);
  }

  /** Offers memory that nothing will use again. There is no need to. */
  public static void give(MemorySegment message) {
    if (message.heapBase().orElse(null) instanceof byte[] array) {
      give(array);
    }
  }

  /** At least so many bytes, and for a length that is reused, under twice as many. */
  static byte[] takeArray(int bytes) {
    byte[] spare = isReused(bytes) ? SPARES.getAndSet(sizeClass(bytes), null) : null;
    return spare != null && spare.length >= bytes ? spare : new byte[bytes];
  }

  static void give(byte[] array) {
    if (isReused(array.length)) {
      SPARES.set(sizeClass(array.length), array);
    }
  }

  private static boolean isReused(int bytes) {
    return bytes >= SHORTEST_SPARE && bytes <= LONGEST_SPARE;
  }

  private static int sizeClass(int bytes) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(bytes - 1);
  }
}
