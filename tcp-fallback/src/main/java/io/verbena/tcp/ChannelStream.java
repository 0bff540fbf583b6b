package io.verbena.tcp;

import io.verbena.spi.Memory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * A stream by the JDK alone. So as not to allocate, it keeps buffers that each span a large stretch
 * of the address space, and moves their position and limit.
 */
final class ChannelStream implements Stream {
  private static final int STRETCH_BITS = 30;
  private static final int KEPT = 32;

  private final SocketChannel channel;
  private final long[] starts = new long[KEPT];
  private final @Nullable ByteBuffer[] buffers = new ByteBuffer[KEPT];
  private int oldest;

  ChannelStream(SocketChannel channel) {
    this.channel = channel;
  }

  @Override
  public int read(long address, int bytes) throws IOException {
    return channel.read(viewOf(address, bytes));
  }

  @Override
  public int write(long address, int bytes, boolean moreFollows) throws IOException {
    return channel.write(viewOf(address, bytes));
  }

  /** Valid until the next call. At most 512 MiB. */
  private ByteBuffer viewOf(long address, int bytes) {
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
