package io.verbena.collectives;

import static io.verbena.collectives.Area.DATA;
import static io.verbena.collectives.Area.RESULT;
import static io.verbena.collectives.Area.WORK;

/**
 * Only one leader on each host talks to other hosts. The cost is that of a binomial tree within the
 * fullest host, once or twice, and of an algorithm among the leaders. A vector is whole, or has a
 * part for each host. Rank order is kept if it is whole and the hosts have ranges of ranks.
 */
final class TwoLevel {
  private final Hosts hosts;
  private final int rootHost;
  private final Builder local;
  private final Tree tree;
  private final Builder leaders;

  /** The root leads its host. */
  TwoLevel(Builder plan, Hosts hosts, int root) {
    this.hosts = hosts;
    rootHost = hosts.of(root);
    int host = hosts.of(plan.rank);
    int start = hosts.start(host);
    int size = hosts.start(host + 1) - start;
    local = plan.among(hosts.localRank(plan.rank), size, at -> hosts.rankAt(start + at));
    tree = Tree.binomial(local, host == rootHost ? hosts.localRank(root) : 0);
    leaders =
        plan.among(host, hosts.count, at -> at == rootHost ? root : hosts.rankAt(hosts.start(at)));
  }

  void barrier() {
    TreeGather.signal(local, tree);
    if (tree.isRoot()) {
      Dissemination.barrier(leaders);
    }
    share(Slice.NONE);
  }

  void broadcast(int parts) {
    Slice vector = Slice.of(RESULT, 0, parts);
    if (tree.isRoot() && parts > 1) {
      ScatterAllGather.broadcast(leaders, rootHost);
    } else if (tree.isRoot()) {
      TreeBroadcast.binomial(leaders, rootHost, vector, vector);
    }
    share(vector);
  }

  void reduce(int parts) {
    Slice partial = TreeReduce.add(local, tree, Slice.of(DATA, 0, parts), 1);
    if (tree.isRoot() && parts > 1) {
      Rabenseifner.reduce(leaders, rootHost, partial.area());
    } else if (tree.isRoot()) {
      Slice total = TreeReduce.binomial(leaders, rootHost, partial);
      if (leaders.rank == rootHost) {
        leaders.copy(total, total.in(RESULT));
      }
    }
  }

  void allReduce(int parts) {
    Slice partial = TreeReduce.add(local, tree, Slice.of(DATA, 0, parts), 1);
    if (tree.isRoot() && parts > 1) {
      Rabenseifner.allReduce(leaders, partial.area());
    } else if (tree.isRoot()) {
      RecursiveDoubling.allReduce(leaders, partial, partial.in(RESULT));
    }
    share(partial.in(RESULT));
  }

  /** Blocks travel in the order of hosts. Unless that is rank order, it takes scratch. */
  void allGather() {
    Area area = hosts.areRanges ? RESULT : WORK;
    int start = hosts.start(leaders.rank);
    int ranks = hosts.start(hosts.count);
    Row ofHost = (first, end) -> Slice.of(area, start + first, start + end);
    TreeGather.add(local, tree, Slice.part(DATA, 0), ofHost);
    if (tree.isRoot()) {
      Row byHost = (first, end) -> Slice.of(area, hosts.start(first), hosts.start(end));
      BruckAllGather.add(leaders, byHost.block(leaders.rank), byHost);
      for (int place = 0; area == WORK && place < ranks; place++) {
        leaders.copy(Slice.part(WORK, place), Slice.part(RESULT, hosts.rankAt(place)));
      }
    }
    share(Slice.of(RESULT, 0, ranks));
  }

  private void share(Slice result) {
    TreeBroadcast.add(local, tree, result, result, 1);
  }
}
