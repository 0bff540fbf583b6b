package io.verbena.collectives;

/**
 * Passes data down a tree. In s pieces it is a pipeline: one arrives while the last goes on.
 *
 * <pre>
 * tree       rounds                    bytes
 * binomial   ⌈log p⌉                   (p-1) n
 * k-nomial   at most (k-1) ⌈log_k p⌉   (p-1) n
 * flat       p-1                       (p-1) n
 * chain      p-2 + s                   (p-1) n
 * binary     at most 2 (⌈log p⌉ + s-1) (p-1) n
 * </pre>
 */
final class TreeBroadcast {
  private TreeBroadcast() {}

  /** The root has the data in {@code source}, and all get it in {@code target}. */
  static void add(Builder plan, Tree tree, Slice source, Slice target, int pieces) {
    for (int index = 0; index < pieces; index++) {
      Slice piece = (tree.isRoot() ? source : target).piece(index, pieces);
      if (!tree.isRoot()) {
        plan.receive(tree.parent(), piece);
        plan.await();
      }
      for (Tree.Child child : tree.children().reversed()) {
        plan.send(child.rank(), piece);
      }
    }
    if (tree.isRoot()) {
      plan.copy(source, target);
    }
    plan.await();
  }

  static void binomial(Builder plan, int root, Slice source, Slice target) {
    add(plan, Tree.binomial(plan, root), source, target, 1);
  }
}
