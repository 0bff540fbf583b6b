package io.verbena.bench;

import io.verbena.Span;

/** A get, and the flush that completes it. */
class Get extends OneSided {
  final Buffer buffer;
  private final Span message;

  Get(Workbench bench) {
    this(bench, 1);
  }

  Get(Workbench bench, int slots) {
    super(bench, bench.window(slots));
    buffer = leads ? bench.buffer(slots) : new Buffer.OffHeap(bench.row(), window.memory());
    message = buffer.message(0);
  }

  @Override
  final void fill(int seed) {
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
  final void check(int seed) {
    buffer.check(seed);
  }
}
