package io.verbena.shm;

import io.verbena.parts.Part;
import io.verbena.spi.Link;
import io.verbena.spi.Memory;
import java.lang.foreign.Arena;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** One frame through a channel: its claim, commit, peek and release. Only one word is written. */
public class RingBenchmark extends Part {
  private static final int CAPACITY = 256 << 10;
  private static final int BURST = 64;

  /** The smaller fits the mailbox. */
  @Param({"16", "1024"})
  public int bytes;

  private Arena arena;
  private Channel low;
  private Channel high;
  private long sent;
  private long received;

  @Setup
  @SuppressWarnings("MustBeClosedChecker") // The tear-down closes it.
  public void open() {
    arena = Arena.ofShared();
    long laneBytes = Channel.laneBytes(CAPACITY);
    long first = arena.allocate(2 * laneBytes, Memory.CACHE_LINE).address();
    low = new Channel(0, 1, first, first + laneBytes, CAPACITY, new Distance(), () -> {});
    high = new Channel(1, 0, first + laneBytes, first, CAPACITY, new Distance(), () -> {});
  }

  @TearDown
  public void close() {
    arena.close();
  }

  @Benchmark
  @OperationsPerInvocation(2)
  public void pingPong() {
    send(low);
    receive(high);
    send(high);
    receive(low);
  }

  @Benchmark
  @OperationsPerInvocation(BURST)
  public void burst() {
    for (int frame = 0; frame < BURST; frame++) {
      send(low);
    }
    for (int frame = 0; frame < BURST; frame++) {
      receive(high);
    }
  }

  private void send(Channel channel) {
    long frame = channel.claim(bytes);
    require(frame != Link.FULL, "the ring has room");
    Memory.putLong(frame, ++sent);
    channel.commit();
  }

  private void receive(Channel channel) {
    long frame = channel.peek(1);
    require(frame != 0 && Memory.getLong(frame) == ++received, "frames come in order");
    channel.consume();
  }
}
