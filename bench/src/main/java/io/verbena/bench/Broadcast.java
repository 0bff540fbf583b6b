package io.verbena.bench;

import io.verbena.Communicator;
import io.verbena.Span;

/** Broadcasts from rank 0, back to back. */
final class Broadcast implements Exercise {
  private final Communicator world;
  private final Buffer buffer;
  private final Span message;

  Broadcast(Workbench bench) {
    world = bench.world();
    buffer = bench.buffer(1);
    message = buffer.message(0);
  }

  @Override
  public void prepare(int seed) {
    if (world.rank() == 0) {
      buffer.fill(seed);
    }
  }

  @Override
  public void step() {
    world.broadcast(message, 0);
  }

  @Override
  public void verify(int seed) {
    buffer.check(seed);
  }
}
