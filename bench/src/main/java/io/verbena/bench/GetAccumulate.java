package io.verbena.bench;

import io.verbena.Op;
import io.verbena.Span;

/** A sum of doubles into the window that fetches what was there, and its flush. */
final class GetAccumulate extends Accumulate {
  private final Buffer previous;
  private final Span result;

  GetAccumulate(Workbench bench) {
    super(bench);
    previous = bench.buffer(1);
    result = previous.message(0);
  }

  @Override
  public void step() {
    steps++;
    if (leads) {
      window.getAccumulate(message, result, peer, 0, Op.SUM);
      window.flush(peer);
    }
  }

  @Override
  void check(int seed) {
    super.check(seed);
    if (leads) {
      checkSums(previous, seed, steps - 1);
    }
  }
}
