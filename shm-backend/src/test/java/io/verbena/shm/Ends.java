package io.verbena.shm;

import io.verbena.spi.Inbox;
import io.verbena.spi.Link;
import io.verbena.spi.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.function.Supplier;

/** Both ends of a channel in private memory, which exchange frames made of one repeated word. */
final class Ends {
  static final long NOTHING = 0;
  static final long TORN = -1;

  final End low;
  final End high;

  Ends(int capacity) {
    this(capacity, Distance::new);
  }

  Ends(int capacity, Supplier<Distance> distance) {
    long laneBytes = Channel.laneBytes(capacity);
    MemorySegment lanes = Arena.ofAuto().allocate(2 * laneBytes, Memory.CACHE_LINE);
    long first = lanes.address();
    low =
        new End(
            new Channel(0, 1, first, first + laneBytes, capacity, distance.get(), () -> {}), lanes);
    high =
        new End(
            new Channel(1, 0, first + laneBytes, first, capacity, distance.get(), () -> {}), lanes);
  }

  static final class End implements Inbox {
    private final Channel channel;
    private final MemorySegment lanes;
    private long word;
    int receivedWords;

    End(Channel channel, MemorySegment lanes) {
      this.channel = channel;
      this.lanes = lanes;
    }

    boolean send(long value, int words) {
      try {
        long frame = channel.claim(8 * words);
        if (frame == Link.FULL) {
          return false;
        }
        for (long index = 0; index < words; index++) {
          Memory.putLong(frame + 8 * index, value);
        }
        channel.commit();
        return true;
      } finally {
        Reference.reachabilityFence(lanes);
      }
    }

    /** The next frame's word, {@link #NOTHING}, or {@link #TORN} if its words differ. */
    long receive() {
      try {
        return channel.receive(this, 1) > 0 ? word : NOTHING;
      } finally {
        Reference.reachabilityFence(lanes);
      }
    }

    /** Looks as a waiting rank does, which clears lines ahead, and consumes nothing. */
    void await() {
      try {
        channel.await(64);
      } finally {
        Reference.reachabilityFence(lanes);
      }
    }

    @Override
    public void onFrame(int peer, long address, int bytes) {
      receivedWords = bytes / 8;
      long first = Memory.getLong(address);
      word = first == NOTHING ? TORN : first;
      for (int offset = 8; offset < bytes; offset += 8) {
        word = Memory.getLong(address + offset) == first ? word : TORN;
      }
    }

    @Override
    public void onPeerLost(int peer, String cause) {
      throw new AssertionError(cause);
    }
  }
}
