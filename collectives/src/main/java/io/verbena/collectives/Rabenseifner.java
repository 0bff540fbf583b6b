package io.verbena.collectives;

/**
 * Reduces a vector of p parts by {@link RecursiveHalving}, and collects the parts. For commutative
 * operations.
 *
 * <pre>
 *            rounds       bytes
 * allreduce  2 ⌈log p⌉    2 (p-1) n
 * reduce     2 ⌈log p⌉    (p-1) n + a binomial gather
 * </pre>
 */
final class Rabenseifner {
  private Rabenseifner() {}

  static void allReduce(Builder plan, Area input) {
    BruckAllGather.add(plan, RecursiveHalving.reduceScatter(plan, input), Row.of(Area.RESULT));
  }

  static void reduce(Builder plan, int root, Area input) {
    Slice own = RecursiveHalving.reduceScatter(plan, input);
    Row row = Row.of(plan.rank == root ? Area.RESULT : Area.WORK);
    TreeGather.add(plan, Tree.binomial(plan, root), own, row);
  }
}
