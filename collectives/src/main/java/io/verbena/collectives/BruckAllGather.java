package io.verbena.collectives;

/**
 * Allgather in ⌈log p⌉ rounds, with p (p-1) blocks sent, whatever p is. A rank holds the blocks
 * from its own onwards, round the circle, and doubles them in each round. They arrive where they
 * belong, so a range that passes the end takes two messages.
 */
final class BruckAllGather {
  private BruckAllGather() {}

  static void add(Builder plan, Slice own, Row row) {
    add(plan, own, row, -1);
  }

  /** Sends nothing to the rank {@code complete}, which has all blocks already. */
  static void add(Builder plan, Slice own, Row row, int complete) {
    if (plan.size == 1) {
      plan.copy(own, row.block(0));
    }
    for (int held = 1; held < plan.size; held *= 2) {
      int count = Math.min(held, plan.size - held);
      if (plan.ahead(-held) != complete) {
        for (Slice blocks : row.around(plan.rank, count, plan.size)) {
          plan.send(plan.ahead(-held), held == 1 ? own : blocks);
        }
      }
      if (plan.rank != complete) {
        for (Slice blocks : row.around(plan.rank + held, count, plan.size)) {
          plan.receive(plan.ahead(held), blocks);
        }
      }
      if (held == 1) {
        plan.copy(own, row.block(plan.rank));
      }
      plan.await();
    }
  }
}
