package io.verbena.bench;

import io.verbena.Span;
import io.verbena.Window;

/** A put to the peer's window, or a get from it, and the fence that completes it. */
final class OneSided extends PairExercise {
  private final boolean puts;
  private final Window window;
  private final Buffer buffer;
  private final Span message;

  OneSided(Workbench bench, boolean puts) {
    super(bench);
    this.puts = puts;
    window = bench.window();
    buffer = leads ? bench.buffer(1) : new Buffer.OffHeap(bench.row(), window.memory());
    message = buffer.message(0);
  }

  @Override
  public void prepare(int seed) {
    if (leads == puts) {
      buffer.fill(seed);
    }
    window.fence();
  }

  @Override
  public void step() {
    if (leads && puts) {
      window.put(message, peer, 0);
    } else if (leads) {
      window.get(message, peer, 0);
    }
    window.fence();
  }

  @Override
  public void verify(int seed) {
    buffer.check(seed);
  }
}
