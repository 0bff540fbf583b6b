package io.verbena.collectives;

import static io.verbena.collectives.Area.DATA;
import static io.verbena.collectives.Area.RESULT;
import static io.verbena.collectives.Area.WORK;

/**
 * Collectives between two groups. What is the same for a whole group crosses once, by way of its
 * rank 0, for one round and a binomial tree in each group that has one to climb. Blocks for or from
 * single ranks cross as in {@link Linear}.
 */
final class TwoGroups {
  private final Builder local;
  private final Builder remote;
  private final Tree tree;

  TwoGroups(Builder plan, int remoteSize) {
    local = plan;
    // As seen from the other group, this rank is the root if it says so, and else nobody.
    remote = plan.among(Plans.IS_ROOT, remoteSize, at -> plan.size + at);
    tree = Tree.binomial(plan, 0);
  }

  void add(Kind kind, int root, int parts) {
    switch (kind) {
      case BARRIER -> barrier();
      case BROADCAST -> broadcast(root, parts);
      case REDUCE -> reduce(root);
      case ALL_REDUCE -> share(swapTotals(Slice.part(DATA, 0)), Slice.part(RESULT, 0));
      case REDUCE_SCATTER -> reduceScatter();
      case GATHER, GATHER_V -> Linear.gather(remote, root);
      case SCATTER, SCATTER_V -> Linear.scatter(remote, root);
      case ALL_GATHER, ALL_GATHER_V -> allGather();
      case ALL_GATHER_UNKNOWN -> Linear.allGather(remote);
      case ALL_TO_ALL, ALL_TO_ALL_V -> Linear.allToAll(remote);
      case SCAN, EXCLUSIVE_SCAN, ALL_TO_ALL_IN_PLACE, NEIGHBOUR_ALL_GATHER, NEIGHBOUR_ALL_TO_ALL ->
          throw new IllegalArgumentException("there is no " + kind + " between two groups");
    }
  }

  private void barrier() {
    TreeGather.signal(local, tree);
    swap(Slice.NONE, Slice.NONE);
    share(Slice.NONE, Slice.NONE);
  }

  private void broadcast(int root, int parts) {
    Slice vector = Slice.of(RESULT, 0, parts);
    if (root == Plans.IS_ROOT) {
      remote.send(0, vector);
      remote.await();
      return;
    }
    if (tree.isRoot()) {
      remote.receive(root, vector);
      remote.await();
    }
    if (parts > 1) {
      ScatterAllGather.broadcast(local, 0);
    } else {
      share(vector, vector);
    }
  }

  private void reduce(int root) {
    if (root == Plans.IS_ROOT) {
      remote.receive(0, Slice.part(RESULT, 0));
    } else {
      Slice total = TreeReduce.add(local, tree, Slice.part(DATA, 0), 1);
      if (tree.isRoot()) {
        remote.send(root, total);
      }
    }
    remote.await();
  }

  /** Neither group knows the other's blocks, so the data crosses whole, in scratch like DATA. */
  private void reduceScatter() {
    Slice theirs = swapTotals(Slice.of(DATA, 0, local.size));
    Row row = Row.of(tree.isRoot() ? theirs.area() : WORK);
    TreeScatter.add(local, tree, row, Slice.part(RESULT, 0));
  }

  private void allGather() {
    remote.send(0, Slice.part(DATA, 0));
    if (tree.isRoot()) {
      Linear.receiveAll(remote, Slice.NONE);
    }
    remote.await();
    Slice all = Slice.of(RESULT, 0, remote.size);
    share(all, all);
  }

  /** Returns where rank 0 has the reduction of the other group's data. */
  private Slice swapTotals(Slice input) {
    Slice total = TreeReduce.add(local, tree, input, 1);
    swap(total, total.inbox());
    return total.inbox();
  }

  private void swap(Slice ours, Slice theirs) {
    if (tree.isRoot()) {
      remote.send(0, ours);
      remote.receive(0, theirs);
      remote.await();
    }
  }

  private void share(Slice source, Slice target) {
    TreeBroadcast.add(local, tree, source, target, 1);
  }
}
