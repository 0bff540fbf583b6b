package io.verbena.collectives;

/** Hands blocks down a tree. It costs what {@link TreeGather} does. */
final class TreeScatter {
  private TreeScatter() {}

  /** The root has all blocks in its row. Others use theirs for their subtree. */
  static void add(Builder plan, Tree tree, Row row, Slice own) {
    if (tree.isLeaf()) {
      plan.receive(tree.parent(), own);
    } else {
      if (!tree.isRoot()) {
        plan.receive(tree.parent(), row.blocks(tree.first(), tree.end()));
        plan.await();
      }
      for (Tree.Child child : tree.children().reversed()) {
        plan.send(child.rank(), row.blocks(child.first(), child.end()));
      }
      plan.copy(row.block(plan.rank), own);
    }
    plan.await();
  }
}
