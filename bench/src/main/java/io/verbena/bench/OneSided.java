package io.verbena.bench;

import io.verbena.Epoch;
import io.verbena.Window;
import org.jspecify.annotations.Nullable;

/**
 * An exercise in which rank 0 accesses the window of rank 1, whose own steps move nothing. The
 * results are checked before the lock is released, so they prove what the flushes did.
 */
abstract class OneSided extends PairExercise {
  final Window window;
  private @Nullable Epoch batch;

  OneSided(Workbench bench, Window window) {
    super(bench);
    this.window = window;
  }

  /** Puts this rank's data in place. */
  abstract void fill(int seed);

  /** Throws unless this rank's data is right. */
  abstract void check(int seed);

  /** If not, one shared lock covers a whole batch. */
  boolean locksInEachStep() {
    return false;
  }

  @Override
  public final void prepare(int seed) {
    try (Epoch _ = window.lockShared(world.rank())) {
      fill(seed);
    }
    world.barrier();
    if (leads && !locksInEachStep()) {
      batch = window.lockShared(peer);
    }
  }

  @Override
  public final void verify(int seed) {
    world.barrier();
    try (Epoch _ = window.lockShared(world.rank())) {
      check(seed);
    }
    world.barrier();
    if (batch != null) {
      batch.close();
    }
  }
}
