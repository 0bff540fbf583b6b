package io.verbena.conformance;

import io.verbena.Communicator;
import io.verbena.Op;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;

/** Makes ranks collide, on transports whose speeds differ a thousandfold. */
final class Contention {
  private static final int FEWEST_ROUNDS = 12;
  private static final Duration SHORTEST = Duration.ofMillis(15);

  private Contention() {}

  /** Collectively repeats a round for a while, and gives how often all ranks together ran it. */
  static long repeat(Communicator world, IntConsumer round) {
    world.barrier();
    long end = System.nanoTime() + SHORTEST.toNanos();
    int rounds = 0;
    while (rounds < FEWEST_ROUNDS || System.nanoTime() - end < 0) {
      round.accept(rounds++);
    }
    return world.allReduceLong(rounds, Op.SUM);
  }

  /** Gives another rank time to do what it must not. A right result never depends on it. */
  static void dawdle() {
    LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
  }
}
