package io.verbena.collectives;

import io.verbena.collectives.Step.Action;

/** Cost: ⌈log₂ p⌉ α. In round k a rank signals the rank 2^k ahead. */
final class DisseminationBarrier {
  private DisseminationBarrier() {}

  static Plan plan(int rank, int size) {
    Plan.Builder plan = new Plan.Builder(1);
    for (int distance = 1; distance < size; distance *= 2) {
      plan.onAll(Action.SEND, (rank + distance) % size)
          .onAll(Action.RECEIVE, Math.floorMod(rank - distance, size))
          .await();
    }
    return plan.build();
  }
}
