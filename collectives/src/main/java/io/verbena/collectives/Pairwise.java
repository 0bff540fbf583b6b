package io.verbena.collectives;

import static io.verbena.collectives.Area.DATA;
import static io.verbena.collectives.Area.RESULT;
import static io.verbena.collectives.Area.SPARE;
import static io.verbena.collectives.Area.WORK;

/**
 * Sends each block straight to its rank, one in each round: p-1 rounds, and p (p-1) blocks. In
 * place there are up to p rounds.
 */
final class Pairwise {
  private Pairwise() {}

  static void allToAll(Builder plan) {
    if (plan.size == 1) {
      plan.copy(Slice.part(DATA, 0), Slice.part(RESULT, 0));
    }
    for (int distance = 1; distance < plan.size; distance++) {
      plan.send(plan.ahead(distance), Slice.part(DATA, plan.ahead(distance)));
      plan.receive(plan.ahead(-distance), Slice.part(RESULT, plan.ahead(-distance)));
      if (distance == 1) {
        plan.copy(Slice.part(DATA, plan.rank), Slice.part(RESULT, plan.rank));
      }
      plan.await();
    }
  }

  /** Two ranks swap in the round that is their sum, so only one block is ever set aside. */
  static void allToAllInPlace(Builder plan) {
    for (int round = 0; round < plan.size; round++) {
      int peer = Math.floorMod(round - plan.rank, plan.size);
      if (peer != plan.rank) {
        plan.send(peer, Slice.part(DATA, peer));
        plan.receive(peer, Slice.part(RESULT, peer));
        plan.await();
      }
    }
  }

  /**
   * Scratch is up to three parts like RESULT. Operands come from falling ranks, round the circle,
   * so rank order needs the higher ranks' kept apart until the end.
   */
  static void reduceScatter(Builder plan, boolean commutative) {
    Slice work = Slice.part(WORK, 0);
    Slice spare = Slice.part(SPARE, 0);
    Slice lower = Slice.part(DATA, plan.rank);
    Slice higher = Slice.NONE;
    for (int distance = 1; distance < plan.size; distance++) {
      int source = plan.ahead(-distance);
      boolean isLower = commutative || source < plan.rank;
      Slice partial = isLower ? lower : higher;
      Slice home = isLower ? work : Slice.part(SPARE, 1);
      Slice inbox = partial.area() == DATA ? home : spare;
      plan.send(plan.ahead(distance), Slice.part(DATA, plan.ahead(distance)));
      plan.receive(source, inbox);
      plan.await();
      if (!partial.isEmpty()) {
        plan.reduce(inbox, partial, home);
      }
      if (isLower) {
        lower = home;
      } else {
        higher = home;
      }
    }
    plan.copy(higher.isEmpty() ? lower : plan.reduce(lower, higher, work), Slice.part(RESULT, 0));
  }
}
