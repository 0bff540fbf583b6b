package io.verbena.bench;

import io.verbena.Span;

/** A get, and the flush that completes it. */
final class Get extends OneSided {
  private final Buffer buffer;
  private final Span message;

  Get(Workbench bench) {
    super(bench, bench.window(1));
    buffer = leads ? bench.buffer(1) : new Buffer.OffHeap(bench.row(), window.memory());
    message = buffer.message(0);
  }

  @Override
  void fill(int seed) {
    if (!leads) {
      buffer.fill(seed);
    }
  }

  @Override
  public void step() {
    if (leads) {
      window.get(message, peer, 0);
      window.flush(peer);
    }
  }

  @Override
  void check(int seed) {
    buffer.check(seed);
  }
}
