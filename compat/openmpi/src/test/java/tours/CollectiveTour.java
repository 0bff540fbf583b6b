package tours;

import static mpi.MPI.INT;
import static mpi.MPI.SUM;

import java.nio.IntBuffer;
import java.util.Collections;
import mpi.Datatype;
import mpi.GraphComm;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/**
 * Every form of every collective, blocking or not. Ranks pass null for all that they do not use.
 */
final class CollectiveTour extends Tour {
  private interface Start {
    Request start() throws MPIException;
  }

  private final boolean isAsync;
  private final int root = size - 1;
  private final boolean isRoot = rank == root;
  private final int[] ones = table(size + 1, _ -> 1);
  private final int[] reversed = table(size, block -> size - 1 - block);
  private final int[] ranks = table(size, block -> block);

  CollectiveTour(boolean isAsync) throws MPIException {
    this.isAsync = isAsync;
  }

  private void either(Call blocking, Start nonblocking) throws Exception {
    if (isAsync) {
      nonblocking.start().waitFor();
    } else {
      blocking.run();
    }
  }

  private <T> T atRoot(T value) {
    return isRoot ? value : null;
  }

  private void rootHolds(IntBuffer buffer, int... expected) {
    if (isRoot) {
      holds(buffer, expected);
    }
  }

  @Override
  void run() throws Exception {
    barrier();
    IntBuffer value = ints(rank);
    either(() -> world.bcast(value, 1, INT, root), () -> world.iBcast(value, 1, INT, root));
    holds(value, root);
    gathers();
    scatters();
    exchanges();
    reductions();
    neighbours();
    tiles();
    if (size > 1) {
      twoGroups();
    }
  }

  /** Rank 0 leaves it only after the last rank's message has been matched. */
  private void barrier() throws Exception {
    Request before = rank == 0 ? world.iRecv(null, 0, INT, root, 0) : MPI.REQUEST_NULL;
    if (isRoot) {
      world.sSend(null, 0, INT, 0, 0);
    }
    either(() -> world.barrier(), () -> world.iBarrier());
    check(before.test());
  }

  private void gathers() throws Exception {
    IntBuffer mine = ints(rank);
    IntBuffer all = blank(size);
    either(
        () -> world.gather(mine, 1, INT, atRoot(all), 1, atRoot(INT), root),
        () -> world.iGather(mine, 1, INT, atRoot(all), 1, atRoot(INT), root));
    rootHolds(all, ranks);
    either(
        () ->
            world.gatherv(
                mine, 1, INT, atRoot(all), atRoot(ones), atRoot(reversed), atRoot(INT), root),
        () ->
            world.iGatherv(
                mine, 1, INT, atRoot(all), atRoot(ones), atRoot(reversed), atRoot(INT), root));
    rootHolds(all, reversed);
    all.put(root, root);
    either(
        () -> world.gather(isRoot ? all : mine, 1, INT, root),
        () -> world.iGather(isRoot ? all : mine, 1, INT, root));
    rootHolds(all, ranks);
    all.put(0, root);
    if (isRoot) {
      either(
          () -> world.gatherv(all, ones, reversed, INT, root),
          () -> world.iGatherv(all, ones, reversed, INT, root));
      holds(all, reversed);
    } else {
      either(() -> world.gatherv(mine, 1, INT, root), () -> world.iGatherv(mine, 1, INT, root));
    }
    either(
        () -> world.allGather(mine, 1, INT, all, 1, INT),
        () -> world.iAllGather(mine, 1, INT, all, 1, INT));
    holds(all, ranks);
    either(
        () -> world.allGatherv(mine, 1, INT, all, ones, reversed, INT),
        () -> world.iAllGatherv(mine, 1, INT, all, ones, reversed, INT));
    holds(all, reversed);
    all.put(rank, rank);
    either(() -> world.allGather(all, 1, INT), () -> world.iAllGather(all, 1, INT));
    holds(all, ranks);
    all.put(reversed[rank], rank);
    either(
        () -> world.allGatherv(all, ones, reversed, INT),
        () -> world.iAllGatherv(all, ones, reversed, INT));
    holds(all, reversed);
    either(
        () -> world.allGather(null, 0, INT, null, 0, INT),
        () -> world.iAllGather(null, 0, INT, null, 0, INT));

    int[] both = table(size, _ -> rank);
    world.gather(both, 1, INT, both, 1, INT, 0);
    world.scatter(both, 1, INT, both, 1, INT, 0);
    same(both[0], rank);
  }

  private void scatters() throws Exception {
    IntBuffer all = ints(ranks);
    IntBuffer mine = blank(1);
    either(
        () -> world.scatter(atRoot(all), 1, atRoot(INT), mine, 1, INT, root),
        () -> world.iScatter(atRoot(all), 1, atRoot(INT), mine, 1, INT, root));
    holds(mine, rank);
    either(
        () ->
            world.scatterv(
                atRoot(all), atRoot(ones), atRoot(reversed), atRoot(INT), mine, 1, INT, root),
        () ->
            world.iScatterv(
                atRoot(all), atRoot(ones), atRoot(reversed), atRoot(INT), mine, 1, INT, root));
    holds(mine, reversed[rank]);
    either(
        () -> world.scatter(isRoot ? all : mine, 1, INT, root),
        () -> world.iScatter(isRoot ? all : mine, 1, INT, root));
    holds(mine, isRoot ? 0 : rank);
    if (isRoot) {
      either(
          () -> world.scatterv(all, ones, reversed, INT, root),
          () -> world.iScatterv(all, ones, reversed, INT, root));
      holds(all, ranks);
    } else {
      either(() -> world.scatterv(mine, 1, INT, root), () -> world.iScatterv(mine, 1, INT, root));
      holds(mine, reversed[rank]);
    }
  }

  private void exchanges() throws Exception {
    IntBuffer data = ints(table(size, to -> 10 * rank + to));
    IntBuffer got = blank(2 * size);
    int[] twos = table(size, _ -> 2);
    int[] evens = table(size, from -> 2 * from);
    either(
        () -> world.allToAllv(data, ones, ranks, INT, got, twos, evens, INT),
        () -> world.iAllToAllv(data, ones, ranks, INT, got, twos, evens, INT));
    holds(got, table(2 * size, at -> at % 2 == 0 ? 5 * at + rank : -1));
    either(
        () -> world.allToAll(data, 1, INT, got, 1, INT),
        () -> world.iAllToAll(data, 1, INT, got, 1, INT));
    holds(got, table(size, from -> 10 * from + rank));
    Datatype[] types = Collections.nCopies(size, INT).toArray(Datatype[]::new);
    int[] bytes = table(size, block -> 4 * block);
    int[] bytesReversed = table(size, block -> 4 * reversed[block]);
    either(
        () -> world.allToAllw(data, ones, bytes, types, got, ones, bytesReversed, types),
        () -> world.iAllToAllw(data, ones, bytes, types, got, ones, bytesReversed, types));
    holds(got, table(size, at -> 10 * reversed[at] + rank));
    int[] zeros = new int[size];
    either(
        () -> world.allToAllv(null, zeros, zeros, INT, null, zeros, zeros, INT),
        () -> world.iAllToAllv(null, zeros, zeros, INT, null, zeros, zeros, INT));
  }

  private void reductions() throws Exception {
    int sum = sumBelow(size);
    IntBuffer mine = ints(rank);
    IntBuffer got = blank(1);
    either(
        () -> world.reduce(mine, atRoot(got), 1, INT, SUM, root),
        () -> world.iReduce(mine, atRoot(got), 1, INT, SUM, root));
    holds(got, isRoot ? sum : -1);
    got.put(0, rank);
    either(() -> world.reduce(got, 1, INT, SUM, root), () -> world.iReduce(got, 1, INT, SUM, root));
    holds(got, isRoot ? sum : rank);
    either(
        () -> world.allReduce(mine, got, 1, INT, MPI.MAX),
        () -> world.iAllReduce(mine, got, 1, INT, MPI.MAX));
    holds(got, root);
    either(() -> world.allReduce(got, 1, INT, SUM), () -> world.iAllReduce(got, 1, INT, SUM));
    holds(got, root * size);
    either(() -> world.scan(mine, got, 1, INT, SUM), () -> world.iScan(mine, got, 1, INT, SUM));
    holds(got, sumBelow(rank + 1));
    got.put(0, 1);
    either(() -> world.scan(got, 1, INT, SUM), () -> world.iScan(got, 1, INT, SUM));
    holds(got, rank + 1);
    either(
        () -> world.exScan(mine, rank == 0 ? null : got, 1, INT, SUM),
        () -> world.iExScan(mine, rank == 0 ? null : got, 1, INT, SUM));
    holds(got, rank == 0 ? 1 : sumBelow(rank));
    got.put(0, 2);
    either(() -> world.exScan(got, 1, INT, SUM), () -> world.iExScan(got, 1, INT, SUM));
    holds(got, rank == 0 ? 2 : 2 * rank);

    IntBuffer data = ints(table(size, block -> block + rank));
    either(
        () -> world.reduceScatter(data, got, ones, INT, SUM),
        () -> world.iReduceScatter(data, got, ones, INT, SUM));
    holds(got, size * rank + sum);
    either(
        () -> world.reduceScatterBlock(data, got, 1, INT, MPI.MIN),
        () -> world.iReduceScatterBlock(data, got, 1, INT, MPI.MIN));
    holds(got, rank);
    either(
        () -> world.reduceScatter(data, ones, INT, SUM),
        () -> world.iReduceScatter(data, ones, INT, SUM));
    holds(data, size * rank + sum);
    data.put(0, rank);
    either(
        () -> world.reduceScatterBlock(data, 1, INT, MPI.MAX),
        () -> world.iReduceScatterBlock(data, 1, INT, MPI.MAX));
    holds(data, rank + root);
    either(
        () -> world.allReduce(null, null, 0, MPI.DOUBLE_INT, MPI.MINLOC),
        () -> world.iAllReduce(null, null, 0, MPI.DOUBLE_INT, MPI.MINLOC));
  }

  private void neighbours() throws Exception {
    GraphComm ring =
        world.createDistGraphAdjacent(new int[] {left}, new int[] {right}, MPI.INFO_NULL, false);
    IntBuffer data = ints(rank, 10 + rank);
    IntBuffer got = blank(4);
    int[] one = {1};
    either(
        () -> ring.neighborAllGather(data, 1, INT, got, 1, INT),
        () -> ring.iNeighborAllGather(data, 1, INT, got, 1, INT));
    either(
        () -> ring.neighborAllGatherv(data, 1, INT, got, one, one, INT),
        () -> ring.iNeighborAllGatherv(data, 1, INT, got, one, one, INT));
    holds(got, left, left, -1);
    either(
        () -> ring.neighborAllToAll(data, 2, INT, got, 2, INT),
        () -> ring.iNeighborAllToAll(data, 2, INT, got, 2, INT));
    either(
        () -> ring.neighborAllToAllv(data, one, one, INT, got, one, new int[] {3}, INT),
        () -> ring.iNeighborAllToAllv(data, one, one, INT, got, one, new int[] {3}, INT));
    holds(got, left, 10 + left, -1, 10 + left);
    ring.free();
  }

  /** Tiles of a matrix, by a type whose items would overlap at displacements that nobody uses. */
  private void tiles() throws Exception {
    Datatype tile =
        committed(Datatype.createResized(Datatype.createVector(2, 2, 2 * size, INT), 0, 4));
    int[] corners = table(size, block -> 2 * block);
    IntBuffer mine = ints(rank, rank, rank, rank);
    IntBuffer matrix = blank(4 * size);
    either(
        () -> world.allGatherv(mine, 4, INT, matrix, ones, corners, tile),
        () -> world.iAllGatherv(mine, 4, INT, matrix, ones, corners, tile));
    holds(matrix, table(4 * size, at -> at / 2 % size));
    IntBuffer back = blank(4);
    either(
        () -> world.scatterv(matrix, ones, corners, tile, back, 4, INT, root),
        () -> world.iScatterv(matrix, ones, corners, tile, back, 4, INT, root));
    same(back, mine);
  }

  private void twoGroups() throws Exception {
    boolean isEven = rank % 2 == 0;
    Intracomm half = world.split(rank % 2, 0);
    Intercomm pair = world.createIntercomm(half, 0, isEven ? 1 : 0, 0);
    int[] others = table(pair.getRemoteSize(), index -> 2 * index + (isEven ? 1 : 0));
    int from = rank == 0 ? MPI.ROOT : isEven ? MPI.PROC_NULL : 0;
    boolean isIdle = from == MPI.PROC_NULL;
    IntBuffer mine = ints(rank);
    IntBuffer got = blank(others.length);
    Datatype type = isIdle ? null : INT;
    either(
        () -> pair.gather(isEven ? null : mine, 1, type, rank == 0 ? got : null, 1, type, from),
        () -> pair.iGather(isEven ? null : mine, 1, type, rank == 0 ? got : null, 1, type, from));
    holds(got, rank == 0 ? others : new int[] {-1});
    either(
        () -> pair.scatter(rank == 0 ? got : null, 1, type, isEven ? null : got, 1, type, from),
        () -> pair.iScatter(rank == 0 ? got : null, 1, type, isEven ? null : got, 1, type, from));
    holds(got, isIdle ? -1 : Math.max(rank, 1));
    either(
        () ->
            pair.reduce(
                isEven ? null : mine, rank == 0 ? got : null, 1, type, isIdle ? null : SUM, from),
        () ->
            pair.iReduce(
                isEven ? null : mine, rank == 0 ? got : null, 1, type, isIdle ? null : SUM, from));
    either(
        () -> pair.bcast(isIdle ? null : got, 1, type, from),
        () -> pair.iBcast(isIdle ? null : got, 1, type, from));
    holds(got, isIdle ? -1 : size / 2 * (size / 2));
    either(
        () -> pair.allGather(mine, 1, INT, got, 1, INT),
        () -> pair.iAllGather(mine, 1, INT, got, 1, INT));
    holds(got, others);
    either(
        () -> pair.allReduce(mine, got, 1, INT, MPI.MAX),
        () -> pair.iAllReduce(mine, got, 1, INT, MPI.MAX));
    holds(got, others[others.length - 1]);
    either(
        () -> pair.allReduce(mine, mine, 0, INT, SUM),
        () -> pair.iAllReduce(mine, mine, 0, INT, SUM));
    IntBuffer data = ints(table(others.length * half.getSize(), _ -> 1));
    either(
        () -> pair.reduceScatterBlock(data, got, others.length, INT, SUM),
        () -> pair.iReduceScatterBlock(data, got, others.length, INT, SUM));
    holds(got, others.length);
    pair.free();
    half.free();
  }
}
