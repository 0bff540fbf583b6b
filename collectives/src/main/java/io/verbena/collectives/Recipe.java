package io.verbena.collectives;

import static io.verbena.collectives.Area.DATA;
import static io.verbena.collectives.Area.RESULT;
import static io.verbena.collectives.Area.WORK;

/** Puts one plan together from the algorithms. */
final class Recipe {
  private final Team team;
  private final Hosts hosts;
  private final Algorithm algorithm;
  private final boolean commutative;
  private final boolean wholes;
  private final boolean sliced;
  private final int parts;
  private final Builder plan;

  /**
   * @param wholes whether parts are objects, which cannot be cut
   * @param sliced what {@link Tuning#slices} says
   */
  Recipe(
      Team team,
      Hosts hosts,
      Algorithm algorithm,
      boolean commutative,
      boolean wholes,
      boolean sliced) {
    this.team = team;
    this.hosts = hosts;
    this.algorithm = algorithm;
    this.commutative = commutative;
    this.wholes = wholes;
    this.sliced = sliced;
    plan = new Builder(team.rank(), team.size());
    parts =
        switch (algorithm) {
          case CHAIN, BINARY_TREE -> wholes ? 1 : Tuning.PIPELINE_PIECES;
          case RABENSEIFNER, RING, SCATTER_ALLGATHER -> team.size();
          case DIRECT, TWO_GROUPS -> sliced ? team.size() : 1;
          case TWO_LEVEL -> sliced ? hosts.count : 1;
          default -> 1;
        };
  }

  Plan build(Kind kind, int root) {
    if (algorithm != Algorithm.TWO_GROUPS) {
      add(kind, root);
    } else if (root != Plans.BESIDE_ROOT) {
      new TwoGroups(plan, team.remoteSize()).add(kind, root, parts);
    }
    boolean likeResult =
        kind == Kind.SCATTER
            || (kind == Kind.REDUCE_SCATTER
                && (algorithm == Algorithm.PAIRWISE || algorithm == Algorithm.DIRECT));
    boolean isVector = isVector(kind);
    return plan.build(
        algorithm.label,
        isVector ? parts : 1,
        isVector && !wholes ? passBytes(kind) : Long.MAX_VALUE,
        likeResult || kind == Kind.BROADCAST ? RESULT : DATA);
  }

  static boolean isVector(Kind kind) {
    return switch (kind) {
      case BROADCAST, REDUCE, ALL_REDUCE, SCAN, EXCLUSIVE_SCAN -> true;
      default -> false;
    };
  }

  /** A broadcast needs no scratch, and takes passes only where they make a pipeline. */
  private long passBytes(Kind kind) {
    if (algorithm == Algorithm.DIRECT && team.size() == 2) {
      return parts * Tuning.PAIRS_PART_BYTES;
    }
    if (kind != Kind.BROADCAST) {
      return Tuning.PASS_BYTES;
    }
    return switch (algorithm) {
      case DIRECT -> Tuning.DIRECT_BROADCAST_PASS_BYTES;
      case CHAIN, BINARY_TREE, TWO_LEVEL -> Tuning.PASS_BYTES;
      default -> Long.MAX_VALUE;
    };
  }

  private void add(Kind kind, int root) {
    switch (kind) {
      case BARRIER -> barrier();
      case BROADCAST -> broadcast(root);
      case REDUCE -> reduce(root);
      case ALL_REDUCE -> allReduce();
      case SCAN, EXCLUSIVE_SCAN -> scan(kind == Kind.EXCLUSIVE_SCAN);
      case GATHER, GATHER_V -> gather(root);
      case SCATTER, SCATTER_V -> scatter(root);
      case ALL_GATHER, ALL_GATHER_V, ALL_GATHER_UNKNOWN -> allGather();
      case ALL_TO_ALL, ALL_TO_ALL_V, ALL_TO_ALL_IN_PLACE ->
          allToAll(kind == Kind.ALL_TO_ALL_IN_PLACE);
      case REDUCE_SCATTER -> reduceScatter();
      case NEIGHBOUR_ALL_GATHER, NEIGHBOUR_ALL_TO_ALL ->
          Neighbours.add(plan, team, kind == Kind.NEIGHBOUR_ALL_GATHER);
    }
  }

  private void barrier() {
    switch (algorithm) {
      case DIRECT -> Direct.barrier(plan);
      case DISSEMINATION -> Dissemination.barrier(plan);
      case TWO_LEVEL -> new TwoLevel(plan, hosts, 0).barrier();
      default -> {
        Tree tree = tree(plan, 0);
        TreeGather.signal(plan, tree);
        TreeBroadcast.add(plan, tree, Slice.NONE, Slice.NONE, 1);
      }
    }
  }

  private void broadcast(int root) {
    Slice vector = Slice.of(RESULT, 0, parts);
    switch (algorithm) {
      case DIRECT -> Direct.broadcast(plan, root);
      case SCATTER_ALLGATHER -> ScatterAllGather.broadcast(plan, root);
      case TWO_LEVEL -> new TwoLevel(plan, hosts, root).broadcast(parts);
      case CHAIN -> TreeBroadcast.add(from(root), tree(from(root), 0), vector, vector, parts);
      default -> TreeBroadcast.add(plan, tree(plan, root), vector, vector, parts);
    }
  }

  private void reduce(int root) {
    switch (algorithm) {
      case DIRECT -> {
        if (sliced) {
          Direct.reduceInSlices(plan, false, root);
        } else {
          Direct.reduce(plan, root);
        }
      }
      case RABENSEIFNER -> Rabenseifner.reduce(plan, root, DATA);
      case TWO_LEVEL -> new TwoLevel(plan, hosts, root).reduce(parts);
      default -> {
        boolean turns = algorithm == Algorithm.CHAIN && commutative;
        Builder view = turns ? from(root) : plan;
        Tree tree = tree(view, turns ? 0 : root);
        Slice total = TreeReduce.add(view, tree, Slice.of(DATA, 0, parts), parts);
        if (tree.isRoot()) {
          plan.copy(total, total.in(RESULT));
        }
      }
    }
  }

  private void allReduce() {
    Slice data = Slice.of(DATA, 0, parts);
    switch (algorithm) {
      case DIRECT -> {
        if (sliced) {
          Direct.reduceInSlices(plan, true, 0);
        } else {
          Direct.allReduce(plan);
        }
      }
      case RECURSIVE_DOUBLING -> RecursiveDoubling.allReduce(plan, data, data.in(RESULT));
      case RABENSEIFNER -> Rabenseifner.allReduce(plan, DATA);
      case RING -> Ring.allReduce(plan);
      case TWO_LEVEL -> new TwoLevel(plan, hosts, 0).allReduce(parts);
      default -> {
        Tree tree = tree(plan, algorithm == Algorithm.BINARY_TREE ? plan.size / 2 : 0);
        Slice total = TreeReduce.add(plan, tree, data, parts);
        TreeBroadcast.add(plan, tree, total, data.in(RESULT), parts);
      }
    }
  }

  private void scan(boolean exclusive) {
    Slice data = Slice.part(DATA, 0);
    if (algorithm == Algorithm.DIRECT) {
      Direct.scan(plan, exclusive);
    } else if (algorithm == Algorithm.CHAIN) {
      ChainScan.add(plan, exclusive, parts);
    } else if (exclusive) {
      RecursiveDoubling.exclusiveScan(plan, data, data.in(RESULT));
    } else {
      RecursiveDoubling.scan(plan, data, data.in(RESULT));
    }
  }

  private void gather(int root) {
    if (algorithm == Algorithm.LINEAR) {
      Linear.gather(plan, root);
    } else {
      Tree tree = tree(plan, root);
      TreeGather.add(plan, tree, Slice.part(DATA, 0), subtree(tree, RESULT));
    }
  }

  private void scatter(int root) {
    if (algorithm == Algorithm.LINEAR) {
      Linear.scatter(plan, root);
    } else {
      Tree tree = tree(plan, root);
      TreeScatter.add(plan, tree, subtree(tree, DATA), Slice.part(RESULT, 0));
    }
  }

  private void allGather() {
    switch (algorithm) {
      case DIRECT -> Direct.allGather(plan);
      case BRUCK -> BruckAllGather.add(plan, Slice.part(DATA, 0), Row.of(RESULT));
      case RING -> Ring.allGather(plan, Slice.part(DATA, 0));
      case TWO_LEVEL -> new TwoLevel(plan, hosts, 0).allGather();
      default -> Linear.allGather(plan);
    }
  }

  private void allToAll(boolean inPlace) {
    if (algorithm == Algorithm.DIRECT) {
      Direct.allToAll(plan);
    } else if (algorithm == Algorithm.BRUCK) {
      BruckAllToAll.add(plan);
    } else if (algorithm == Algorithm.LINEAR) {
      Linear.allToAll(plan);
    } else if (inPlace) {
      Pairwise.allToAllInPlace(plan);
    } else {
      Pairwise.allToAll(plan);
    }
  }

  private void reduceScatter() {
    Slice result = Slice.part(RESULT, 0);
    switch (algorithm) {
      case DIRECT -> Direct.reduceScatter(plan);
      case PAIRWISE -> Pairwise.reduceScatter(plan, commutative);
      case RECURSIVE_HALVING -> plan.copy(RecursiveHalving.reduceScatter(plan, DATA), result);
      default -> {
        Tree tree = tree(plan, 0);
        Slice total = TreeReduce.add(plan, tree, Slice.of(DATA, 0, plan.size), 1);
        TreeScatter.add(plan, tree, Row.of(total.area()), result);
      }
    }
  }

  private Tree tree(Builder view, int root) {
    return switch (algorithm) {
      case K_NOMIAL -> Tree.kNomial(view, root, Tuning.RADIX);
      case LINEAR -> Tree.kNomial(view, root, view.size);
      case CHAIN -> Tree.chain(view, root);
      case BINARY_TREE -> Tree.binary(view, root);
      default -> Tree.binomial(view, root);
    };
  }

  /** The team turned so that the root is rank 0, which makes one chain of two. */
  private Builder from(int root) {
    return plan.among(plan.ahead(-root), plan.size, at -> (at + root) % plan.size);
  }

  /** The root has the program's blocks, and others their subtree's in scratch. */
  private static Row subtree(Tree tree, Area atRoot) {
    Area area = tree.isRoot() ? atRoot : WORK;
    return (first, end) -> Slice.of(area, first - tree.first(), end - tree.first());
  }
}
