package io.verbena.collectives;

/**
 * Broadcasts a vector of p parts by a binomial scatter and {@link BruckAllGather}: 2 ⌈log p⌉
 * rounds, in which no rank sends more than 2n. The bytes are the scatter's and (p-1)² n/p.
 */
final class ScatterAllGather {
  private ScatterAllGather() {}

  static void broadcast(Builder plan, int root) {
    Row row = Row.of(Area.RESULT);
    TreeScatter.add(plan, Tree.binomial(plan, root), row, row.block(plan.rank));
    BruckAllGather.add(plan, row.block(plan.rank), row, root);
  }
}
