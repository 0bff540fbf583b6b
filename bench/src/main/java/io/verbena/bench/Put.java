package io.verbena.bench;

import io.verbena.Span;

/** A put, and the flush that completes it. */
class Put extends OneSided {
  final Span message;
  private final Buffer buffer;

  Put(Workbench bench) {
    this(bench, 1);
  }

  /** The window has so many slots, and each must get the one message. */
  Put(Workbench bench, int slots) {
    super(bench, bench.window(slots));
    buffer = leads ? bench.buffer(1) : new Buffer.OffHeap(bench.row(), window.memory());
    message = buffer.message(0);
  }

  @Override
  final void fill(int seed) {
    if (leads) {
      buffer.fill(seed);
    }
  }

  @Override
  public void step() {
    if (leads) {
      window.put(message, peer, 0);
      window.flush(peer);
    }
  }

  @Override
  final void check(int seed) {
    buffer.checkSlots(seed);
  }
}
