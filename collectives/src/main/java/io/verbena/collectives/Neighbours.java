package io.verbena.collectives;

import java.util.ArrayDeque;
import java.util.Queue;

/** Exchanges with all neighbours at once: a round and a block for each. */
final class Neighbours {
  private Neighbours() {}

  static void add(Builder plan, Team team, boolean sameToAll) {
    Queue<Slice> toSelf = new ArrayDeque<>();
    for (int turn = 0; turn < team.destinations().length; turn++) {
      // If both of a pair are one rank, its first receive is for what is sent to the second.
      int index = team.isGrid() ? turn ^ 1 : turn;
      int peer = team.destinations()[index];
      Slice block = Slice.part(Area.DATA, sameToAll ? 0 : index);
      if (peer == plan.rank) {
        toSelf.add(block);
      } else if (peer >= 0) {
        plan.send(peer, block);
      }
    }
    for (int index = 0; index < team.sources().length; index++) {
      int peer = team.sources()[index];
      Slice block = Slice.part(Area.RESULT, index);
      if (peer == plan.rank) {
        plan.copy(toSelf.remove(), block);
      } else if (peer >= 0) {
        plan.receive(peer, block);
      }
    }
    plan.await();
  }
}
