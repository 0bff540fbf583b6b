package io.verbena.collectives;

/** Scans along the ranks, as a pipeline of s pieces: p-2 + s rounds, and (p-1) n bytes. */
final class ChainScan {
  private ChainScan() {}

  static void add(Builder plan, boolean exclusive, int pieces) {
    boolean isLast = plan.rank == plan.size - 1;
    for (int piece = 0; piece < pieces; piece++) {
      Slice data = Slice.part(Area.DATA, piece);
      Slice result = data.in(Area.RESULT);
      Slice before = exclusive && isLast ? result : data.in(Area.WORK);
      Slice through = data;
      if (plan.rank > 0) {
        plan.receive(plan.rank - 1, before);
        plan.await();
        if (!(exclusive && isLast)) {
          through = plan.reduce(before, data, exclusive ? data.in(Area.SPARE) : before);
        }
      }
      if (!isLast) {
        plan.send(plan.rank + 1, through);
      }
      if (!exclusive) {
        plan.copy(through, result);
      } else if (plan.rank > 0) {
        plan.copy(before, result);
      }
    }
    plan.await();
  }
}
