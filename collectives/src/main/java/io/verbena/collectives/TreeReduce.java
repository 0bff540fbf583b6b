package io.verbena.collectives;

/**
 * Combines data on its way up a tree, in rank order. In several pieces it is a pipeline. It costs
 * what {@link TreeBroadcast} does.
 */
final class TreeReduce {
  private TreeReduce() {}

  /** Returns where the root has the result. */
  static Slice add(Builder plan, Tree tree, Slice input, int pieces) {
    for (int index = 0; index < pieces; index++) {
      Slice partial = input.piece(index, pieces);
      for (Tree.Child child : tree.children()) {
        Slice inbox = partial.inbox();
        plan.receive(child.rank(), inbox);
        plan.await();
        partial = plan.combine(partial, child.rank(), inbox);
      }
      if (!tree.isRoot()) {
        plan.send(tree.parent(), partial);
      }
    }
    plan.await();
    return tree.children().isEmpty() ? input : input.in(Area.WORK);
  }

  static Slice binomial(Builder plan, int root, Slice input) {
    return add(plan, Tree.binomial(plan, root), input, 1);
  }
}
