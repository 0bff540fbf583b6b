package io.verbena.conformance;

import io.verbena.Assertion;
import io.verbena.Communicator;
import io.verbena.Epoch;
import io.verbena.Window;
import java.util.function.IntConsumer;

/** The ways to open an epoch, and to complete its accesses. */
enum Synchronisation {
  FENCE,
  START_AND_POST,
  SHARED_LOCK,
  EXCLUSIVE_LOCK,
  UNCHECKED_LOCK,
  ALL_LOCKS;

  static Synchronisation number(int number) {
    return Cycle.pick(values(), number);
  }

  /**
   * Collectively runs an epoch in which each rank accesses the one so many places to its right,
   * whose number the accesses are given. Before and after it, ranks may use their own parts.
   */
  void run(Communicator world, Window window, int places, IntConsumer accesses) {
    int target = (world.rank() + places) % world.size();
    int origin = Math.floorMod(world.rank() - places, world.size());
    switch (this) {
      case FENCE -> {
        window.fence();
        accesses.accept(target);
        window.fence(Assertion.NO_SUCCEED);
      }
      case START_AND_POST -> {
        Epoch exposure = window.post(origin);
        Epoch access = window.start(target);
        accesses.accept(target);
        access.close();
        exposure.close();
      }
      default -> {
        meet(world, window);
        Epoch access = lock(window, target);
        accesses.accept(target);
        access.close();
        meet(world, window);
      }
    }
  }

  /** The same, with the next rank as the target. */
  void run(Communicator world, Window window, IntConsumer accesses) {
    run(world, window, 1, accesses);
  }

  /**
   * A barrier that also orders each rank's loads and stores with the others' completed accesses.
   */
  static void meet(Communicator world, Window window) {
    window.sync();
    world.barrier();
    window.sync();
  }

  Epoch lock(Window window, int target) {
    return switch (this) {
      case SHARED_LOCK -> window.lockShared(target);
      case EXCLUSIVE_LOCK -> window.lockExclusive(target);
      case UNCHECKED_LOCK -> window.lockExclusive(target, Assertion.NO_CHECK);
      case ALL_LOCKS -> window.lockAll();
      case FENCE, START_AND_POST -> throw new IllegalStateException(this + " takes no lock");
    };
  }
}
