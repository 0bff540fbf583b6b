package io.verbena.collectives;

import static io.verbena.collectives.Area.DATA;
import static io.verbena.collectives.Area.RESULT;
import static io.verbena.collectives.Area.WORK;
import static io.verbena.collectives.Slice.NONE;

/**
 * Ranks that share memory meet, and read what the others show. All keep rank order.
 *
 * <pre>
 *                       meetings   bytes read from others
 * barrier               1
 * broadcast             1          (p-1) n
 * allreduce             1          p (p-1) n
 * allreduce in slices   2          2 (p-1) n
 * reduce                1          (p-1) n
 * reduce in slices      2          (p-1) n + (p-1) n/p
 * scan, exscan          1          p (p-1) n/2
 * reduce-scatter        1          (p-1) n
 * allgather, alltoall   1          p (p-1) blocks
 * </pre>
 */
final class Direct {
  private static final Slice ONLY_DATA = Slice.part(DATA, 0);
  private static final Slice ONLY_WORK = Slice.part(WORK, 0);
  private static final Slice ONLY_RESULT = Slice.part(RESULT, 0);

  private Direct() {}

  static void barrier(Builder plan) {
    plan.meet(NONE, NONE);
  }

  static void broadcast(Builder plan, int root) {
    plan.meet(plan.rank == root ? ONLY_RESULT : NONE, NONE);
    if (plan.rank != root) {
      plan.copy(ONLY_RESULT.shownBy(root), ONLY_RESULT);
    }
  }

  /** A rank reads its own data as shown too, since that is packed and native. */
  static void allReduce(Builder plan) {
    plan.meet(ONLY_DATA, NONE);
    Slice own = ONLY_DATA.shownBy(plan.rank);
    plan.copy(fold(plan, ONLY_DATA, own, plan.size, ONLY_WORK), ONLY_RESULT);
    plan.reducesEverywhere();
  }

  static void reduce(Builder plan, int root) {
    plan.meet(plan.rank == root ? NONE : ONLY_DATA, NONE);
    if (plan.rank == root) {
      plan.copy(fold(plan, ONLY_DATA, ONLY_DATA, plan.size, ONLY_WORK), ONLY_RESULT);
    }
  }

  static void scan(Builder plan, boolean exclusive) {
    boolean isLast = plan.rank == plan.size - 1;
    plan.meet(isLast ? NONE : ONLY_DATA, NONE);
    int ranks = exclusive ? plan.rank : plan.rank + 1;
    if (ranks > 0) {
      Slice own = isLast || ranks == 1 ? ONLY_DATA : ONLY_DATA.shownBy(plan.rank);
      plan.copy(fold(plan, ONLY_DATA, own, ranks, ONLY_WORK), ONLY_RESULT);
    }
  }

  /** The vector has p parts, and each rank reduces one. */
  static void reduceInSlices(Builder plan, boolean toAll, int root) {
    Slice reduced = foldOwnPart(plan, Slice.part(WORK, plan.rank));
    plan.meet(toAll || plan.rank != root ? reduced : NONE, NONE);
    if (toAll || plan.rank == root) {
      collect(plan, reduced, Row.of(WORK));
    }
  }

  static void reduceScatter(Builder plan) {
    plan.copy(foldOwnPart(plan, ONLY_WORK), ONLY_RESULT);
  }

  static void allGather(Builder plan) {
    plan.meet(ONLY_DATA, NONE);
    collect(plan, ONLY_DATA, (_, _) -> ONLY_DATA);
  }

  static void allToAll(Builder plan) {
    Slice own = Slice.part(DATA, plan.rank);
    plan.meet(Slice.of(DATA, 0, plan.size), own);
    collect(plan, own, (_, _) -> own);
  }

  private static Slice foldOwnPart(Builder plan, Slice to) {
    Slice own = Slice.part(DATA, plan.rank);
    plan.meet(Slice.of(DATA, 0, plan.size), own);
    return fold(plan, own, own, plan.size, to);
  }

  /** Reduces what the first so many ranks show of a part. Returns where the result is. */
  private static Slice fold(Builder plan, Slice part, Slice own, int ranks, Slice to) {
    Slice partial = NONE;
    for (int rank = 0; rank < ranks; rank++) {
      Slice operand = rank == plan.rank ? own : part.shownBy(rank);
      partial = rank == 0 ? operand : plan.reduce(partial, operand, to);
    }
    return partial;
  }

  /** Fills RESULT with a block of each rank. */
  private static void collect(Builder plan, Slice own, Row shown) {
    for (int distance = 1; distance < plan.size; distance++) {
      int peer = plan.ahead(distance);
      plan.copy(shown.block(peer).shownBy(peer), Slice.part(RESULT, peer));
    }
    plan.copy(own, Slice.part(RESULT, plan.rank));
  }
}
