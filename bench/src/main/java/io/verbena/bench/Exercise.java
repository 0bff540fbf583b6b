package io.verbena.bench;

/** One rank's part in one row. Every rank makes the same calls, in the same order. */
interface Exercise {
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
}
