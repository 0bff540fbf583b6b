package io.verbena.bench;

import io.verbena.Op;
import io.verbena.Span;

/** A sum of doubles into the window, and the flush that completes it. */
class Accumulate extends OneSided {
  /** The origin's pattern is the smallest, so that the sums of the longest batch are exact. */
  private static final int ADDED_SEED = 1;

  private final Buffer buffer;
  final Span message;
  long steps;

  Accumulate(Workbench bench) {
    super(bench, bench.window(1));
    buffer = leads ? bench.buffer(1) : new Buffer.OffHeap(bench.row(), window.memory());
    message = buffer.message(0);
  }

  @Override
  void fill(int seed) {
    buffer.fill(leads ? ADDED_SEED : seed);
    steps = 0;
  }

  @Override
  public void step() {
    steps++;
    if (leads) {
      window.accumulate(message, peer, 0, Op.SUM);
      window.flush(peer);
    }
  }

  @Override
  void check(int seed) {
    if (!leads) {
      checkSums(buffer, seed, steps);
    }
  }

  /** Checks that these are the window's words after so many additions. */
  final void checkSums(Buffer sums, int seed, long additions) {
    sums.checkWords(
        0,
        message.count(),
        index -> Buffer.word(seed, index) + (double) additions * Buffer.word(ADDED_SEED, index));
  }
}
