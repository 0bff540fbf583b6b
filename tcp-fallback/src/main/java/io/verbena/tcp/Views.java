package io.verbena.tcp;

import io.verbena.spi.Memory;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Shows any native memory to a channel without allocating. It keeps buffers that each span a large
 * stretch of the address space, and moves their position and limit.
 */
final class Views {
  private static final int STRETCH_BITS = 30;
  private static final int KEPT = 32;

  private final long[] starts = new long[KEPT];
  private final @Nullable ByteBuffer[] buffers = new ByteBuffer[KEPT];
  private int oldest;

  /** Valid until the next call. At most 512 MiB. */
  ByteBuffer of(long address, int bytes) {
    long start = address >>> STRETCH_BITS << STRETCH_BITS;
    int from = (int) (address - start);
    return bufferAt(start).limit(from + bytes).position(from);
  }

  private ByteBuffer bufferAt(long start) {
    for (int index = 0; index < KEPT; index++) {
      ByteBuffer buffer = buffers[index];
      if (starts[index] == start && buffer != null) {
        return buffer;
      }
    }
    oldest = (oldest + 1) % KEPT;
    starts[oldest] = start;
    ByteBuffer buffer = Memory.ALL.asSlice(start, 3L << (STRETCH_BITS - 1)).asByteBuffer();
    buffers[oldest] = buffer;
    return buffer;
  }
}
