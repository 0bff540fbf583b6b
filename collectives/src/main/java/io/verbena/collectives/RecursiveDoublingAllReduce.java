package io.verbena.collectives;

import io.verbena.collectives.Step.Action;

/**
 * Cost: ⌊log₂ p⌋ (α + nβ + nγ), and two more rounds unless p is a power of two: each rank past that
 * power hands its data to a partner, and gets the result back. For commutative operations.
 */
final class RecursiveDoublingAllReduce {
  private RecursiveDoublingAllReduce() {}

  static Plan plan(int rank, int size) {
    Plan.Builder plan = new Plan.Builder(1);
    int power = Integer.highestOneBit(size);
    if (rank >= power) {
      plan.onAll(Action.SEND, rank - power).await();
      return plan.onAll(Action.RECEIVE, rank - power).await().build();
    }
    boolean hasPartner = rank + power < size;
    if (hasPartner) {
      plan.onAll(Action.RECEIVE_OPERAND, rank + power).await().reduceAll();
    }
    for (int distance = 1; distance < power; distance *= 2) {
      int peer = rank ^ distance;
      plan.onAll(Action.SEND, peer).onAll(Action.RECEIVE_OPERAND, peer).await().reduceAll();
    }
    if (hasPartner) {
      plan.onAll(Action.SEND, rank + power).await();
    }
    return plan.build();
  }
}
