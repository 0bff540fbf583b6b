package io.verbena.collectives;

/**
 * Collects blocks up a tree. It has the rounds of {@link TreeBroadcast}, and each block is sent
 * once for each level above its rank: (p/2) log p blocks in a full binomial tree.
 */
final class TreeGather {
  private TreeGather() {}

  /** The root ends with all blocks in its row. Others use theirs for their subtree. */
  static void add(Builder plan, Tree tree, Slice own, Row row) {
    if (tree.isLeaf()) {
      plan.send(tree.parent(), own);
    } else {
      for (Tree.Child child : tree.children()) {
        plan.receive(child.rank(), row.blocks(child.first(), child.end()));
      }
      plan.copy(own, row.block(plan.rank));
      plan.await();
      if (!tree.isRoot()) {
        plan.send(tree.parent(), row.blocks(tree.first(), tree.end()));
      }
    }
    plan.await();
  }

  /** Tells the root that all ranks have come this far. */
  static void signal(Builder plan, Tree tree) {
    add(plan, tree, Slice.NONE, Row.EMPTY);
  }
}
