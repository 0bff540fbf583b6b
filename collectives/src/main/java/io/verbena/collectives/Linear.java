package io.verbena.collectives;

import static io.verbena.collectives.Area.DATA;
import static io.verbena.collectives.Area.RESULT;

/**
 * Sends each block straight to its rank, all at once: p-1 rounds. A gather or scatter sends p-1
 * blocks, and the others p (p-1). Sends come first, and receives in rising order, as blocks of
 * unknown size need.
 */
final class Linear {
  private static final Slice ONLY_DATA = Slice.part(DATA, 0);
  private static final Slice ONLY_RESULT = Slice.part(RESULT, 0);

  private Linear() {}

  static void gather(Builder plan, int root) {
    if (plan.rank == root) {
      receiveAll(plan, ONLY_DATA);
    } else {
      plan.send(root, ONLY_DATA);
    }
    plan.await();
  }

  static void scatter(Builder plan, int root) {
    if (plan.rank != root) {
      plan.receive(root, ONLY_RESULT);
    } else {
      sendAll(plan, Row.of(DATA));
      if (root >= 0) {
        plan.copy(Slice.part(DATA, root), ONLY_RESULT);
      }
    }
    plan.await();
  }

  static void allGather(Builder plan) {
    sendAll(plan, (_, _) -> ONLY_DATA);
    receiveAll(plan, ONLY_DATA);
    plan.await();
  }

  static void allToAll(Builder plan) {
    sendAll(plan, Row.of(DATA));
    receiveAll(plan, Slice.part(DATA, plan.rank));
    plan.await();
  }

  /** Each rank begins with the next, so that they do not all send to the same one. */
  private static void sendAll(Builder plan, Row row) {
    for (int distance = 1; distance <= plan.size; distance++) {
      int peer = plan.ahead(distance);
      if (peer != plan.rank) {
        plan.send(peer, row.block(peer));
      }
    }
  }

  static void receiveAll(Builder plan, Slice own) {
    for (int peer = 0; peer < plan.size; peer++) {
      if (peer == plan.rank) {
        plan.copy(own, Slice.part(RESULT, peer));
      } else {
        plan.receive(peer, Slice.part(RESULT, peer));
      }
    }
  }
}
