package io.verbena.bench;

import io.verbena.Communicator;

/** Barriers, back to back. They move no data. */
final class Barrier implements Exercise {
  private final Communicator world;

  Barrier(Workbench bench) {
    world = bench.world();
  }

  @Override
  public void prepare(int seed) {}

  @Override
  public void step() {
    world.barrier();
  }

  @Override
  public void verify(int seed) {}
}
