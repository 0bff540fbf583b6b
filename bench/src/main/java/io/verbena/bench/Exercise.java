package io.verbena.bench;

/**
 * One rank's part in one row. Every rank makes the same calls, in the same order. For one thread.
 */
public interface Exercise {
  /** So few steps are compiled as a method, and not on the stack of a loop that never ends. */
  int BURST = 32;

  /** Before a batch, untimed: puts data in place that differs from every earlier batch's. */
  void prepare(int seed);

  /** The timed work. Small, so that the JIT compiles it whole and not as part of a running loop. */
  void step();

  /** After a batch, untimed: throws unless every byte arrived. */
  void verify(int seed);

  /** What a step's time is divided by. */
  default int operations() {
    return 1;
  }

  /** A batch. */
  default void repeat(long steps) {
    for (long left = steps; left > 0; left -= BURST) {
      burst((int) Math.min(left, BURST));
    }
  }

  /** A batch that reads the clock into each element, with a step between every two. */
  default void repeatClocked(long[] nanos) {
    nanos[0] = System.nanoTime();
    for (int from = 1; from < nanos.length; from += BURST) {
      clockedBurst(nanos, from, Math.min(from + BURST, nanos.length));
    }
  }

  private void burst(int steps) {
    for (int step = 0; step < steps; step++) {
      step();
    }
  }

  private void clockedBurst(long[] nanos, int from, int to) {
    for (int step = from; step < to; step++) {
      step();
      nanos[step] = System.nanoTime();
    }
  }
}
