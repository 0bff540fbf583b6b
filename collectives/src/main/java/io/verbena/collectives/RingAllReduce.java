package io.verbena.collectives;

import io.verbena.collectives.Step.Action;

/**
 * Cost: 2(p-1) α + (p-1)/p (2nβ + nγ). Each part goes round once to be reduced, and once more to be
 * shared. For commutative operations.
 */
final class RingAllReduce {
  private RingAllReduce() {}

  static Plan plan(int rank, int size) {
    Plan.Builder plan = new Plan.Builder(size);
    int right = (rank + 1) % size;
    int left = Math.floorMod(rank - 1, size);
    for (int round = 0; round < 2 * (size - 1); round++) {
      int arriving = Math.floorMod(left - round, size);
      plan.onPart(Action.SEND, right, Math.floorMod(rank - round, size));
      if (round < size - 1) {
        plan.onPart(Action.RECEIVE_OPERAND, left, arriving).await().reducePart(arriving);
      } else {
        plan.onPart(Action.RECEIVE, left, arriving).await();
      }
    }
    return plan.build();
  }
}
