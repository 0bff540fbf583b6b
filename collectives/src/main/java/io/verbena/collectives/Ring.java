package io.verbena.collectives;

/**
 * Passes blocks from each rank to the next.
 *
 * <pre>
 *            rounds    bytes
 * allgather  p-1       p (p-1) blocks
 * allreduce  2 (p-1)   2 (p-1) n
 * </pre>
 */
final class Ring {
  private Ring() {}

  static void allGather(Builder plan, Slice own) {
    Row row = Row.of(Area.RESULT);
    if (plan.size == 1) {
      plan.copy(own, row.block(0));
    }
    Slice latest = own;
    for (int round = 1; round < plan.size; round++) {
      plan.send(plan.ahead(1), latest);
      latest = row.block(plan.ahead(-round));
      plan.receive(plan.ahead(-1), latest);
      if (round == 1) {
        plan.copy(own, row.block(plan.rank));
      }
      plan.await();
    }
  }

  /** Each of p parts goes round once to be reduced, and once to be shared. It must commute. */
  static void allReduce(Builder plan) {
    Slice partial = Slice.part(Area.DATA, plan.ahead(-1));
    for (int round = 1; round < plan.size; round++) {
      Slice own = Slice.part(Area.DATA, plan.ahead(-1 - round));
      Slice inbox = own.inbox();
      plan.send(plan.ahead(1), partial);
      plan.receive(plan.ahead(-1), inbox);
      plan.await();
      partial = plan.reduce(inbox, own, inbox);
    }
    allGather(plan, partial);
  }
}
