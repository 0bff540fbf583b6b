package io.verbena.bench;

import io.verbena.Op;
import io.verbena.Span;

/** A sum of doubles into the window, and the flush that completes it. */
final class Accumulate extends OneSided {
  /** The origin's pattern is the smallest, so that the sums of the longest batch are exact. */
  private static final int ADDED_SEED = 1;

  private final Buffer buffer;
  private final Span message;
  private long steps;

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
    for (int index = 0; !leads && index < message.count(); index++) {
      double sum = Buffer.word(seed, index) + (double) steps * Buffer.word(ADDED_SEED, index);
      buffer.checkWord((long) index * Double.BYTES, sum);
    }
  }
}
