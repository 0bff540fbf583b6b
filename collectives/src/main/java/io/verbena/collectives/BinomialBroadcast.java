package io.verbena.collectives;

import io.verbena.collectives.Step.Action;

/** Cost: ⌈log₂ p⌉ (α + nβ). The ranks that have the data double each round. */
final class BinomialBroadcast {
  private BinomialBroadcast() {}

  static Plan plan(int rank, int size, int root) {
    Plan.Builder plan = new Plan.Builder(1);
    int place = Math.floorMod(rank - root, size);
    int subtree = place == 0 ? 2 * Integer.highestOneBit(size) : Integer.lowestOneBit(place);
    if (place != 0) {
      plan.onAll(Action.RECEIVE, Math.floorMod(rank - subtree, size)).await();
    }
    for (int distance = subtree / 2; distance > 0; distance /= 2) {
      if (place + distance < size) {
        plan.onAll(Action.SEND, (rank + distance) % size);
      }
    }
    return plan.await().build();
  }
}
