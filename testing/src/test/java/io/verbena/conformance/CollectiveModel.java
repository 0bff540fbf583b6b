package io.verbena.conformance;

import static io.verbena.Communicator.NULL_RANK;
import static io.verbena.Communicator.ROOT;
import static io.verbena.Datatype.BYTE;
import static io.verbena.Datatype.INT;
import static io.verbena.Datatype.LONG;

import io.verbena.Cartesian;
import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Group;
import io.verbena.Op;
import io.verbena.Reduction;
import io.verbena.UserOp;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;

/**
 * What one rank gives and gets in a collective, worked out with no communication. All ranks derive
 * the same root, counts and operation from the seed. Ranks go by their numbers in the whole job, so
 * that two groups agree on them.
 */
final class CollectiveModel {
  /** So many elements, which differ from run to run. With no content, nothing may write them. */
  record Piece(int count, IntFunction<byte[]> content) {
    Piece blank() {
      return new Piece(count, null);
    }
  }

  private static final int EVERYONE = -1;
  private static final UserOp COMPOSE = UserOp.ofLongs(CollectiveModel::compose);
  private static final UserOp ADD = UserOp.ofLongs(Long::sum).commutative();

  final Collective collective;
  final Datatype element;
  final Reduction op;
  final boolean inPlace;

  /** As this rank passes it. */
  final int root;

  private final Communicator communicator;
  private final int count;
  private final int seed;
  private final int me;
  private final int jobRoot;
  private final int[] peers;

  /** A block has about so many bytes. */
  CollectiveModel(Communicator communicator, Collective collective, int bytes, int seed) {
    this.communicator = communicator;
    this.collective = collective;
    this.seed = seed;
    SplittableRandom shared = new SplittableRandom(seed);
    Datatype any = List.of(BYTE, INT, LONG).get(shared.nextInt(3));
    element = collective.reduces() ? LONG : bytes % 8 == 0 ? any : BYTE;
    count = Math.ceilDiv(bytes, (int) element.size());
    op = List.<Reduction>of(Op.SUM, Op.SUM, COMPOSE, COMPOSE, ADD).get(shared.nextInt(5));
    inPlace = shared.nextInt(3) == 0 && !communicator.isInter() && !collective.isNeighbourly();

    Group own = communicator.group();
    Group other = communicator.remoteGroup();
    me = own.jobRank(communicator.rank());
    peers = members(other);
    int[] all = IntStream.of(members(own.union(other))).sorted().toArray();
    jobRoot = all[shared.nextInt(all.length)];
    root = other.rankOf(jobRoot) >= 0 ? other.rankOf(jobRoot) : jobRoot == me ? ROOT : NULL_RANK;
  }

  private static int[] members(Group group) {
    return IntStream.range(0, group.size()).map(group::jobRank).toArray();
  }

  /** Composes maps {@code x -> ax + b} of odd a and any b, 32 bits each. The order matters. */
  static long compose(long first, long second) {
    int factor = (int) (second >> 32) | 1;
    int product = ((int) (first >> 32) | 1) * factor;
    return (long) product << 32 | Integer.toUnsignedLong((int) first * factor + (int) second);
  }

  /** The blocks of this rank's data, or null if it has no use for any. */
  List<Piece> given() {
    return switch (collective) {
      case BROADCAST -> me == jobRoot ? List.of(piece(me, EVERYONE)) : null;
      case GATHER, GATHERV -> root >= 0 ? List.of(piece(me, jobRoot)) : null;
      case SCATTER, SCATTERV -> me == jobRoot ? each(peer -> piece(me, peer)) : null;
      case ALL_GATHER, ALL_GATHERV, NEIGHBOUR_ALL_GATHER, NEIGHBOUR_ALL_GATHERV ->
          List.of(piece(me, EVERYONE));
      case ALL_TO_ALL, ALL_TO_ALLV -> each(peer -> piece(me, peer));
      case REDUCE -> root >= 0 ? List.of(combined(0, count, me)) : null;
      case ALL_REDUCE, SCAN, EXCLUSIVE_SCAN -> List.of(combined(0, count, me));
      case REDUCE_SCATTER, REDUCE_SCATTERV -> {
        int[] cuts = cuts();
        yield IntStream.range(0, communicator.size())
            .mapToObj(block -> combined(cuts[block], cuts[block + 1], me))
            .toList();
      }
      case NEIGHBOUR_ALL_TO_ALL, NEIGHBOUR_ALL_TO_ALLV ->
          edges(communicator.topology().destinations(communicator.rank()), true);
    };
  }

  /** The blocks of this rank's result, or null if it has no use for any. */
  List<Piece> gotten() {
    int rank = communicator.rank();
    return switch (collective) {
      case BROADCAST -> root >= 0 && me != jobRoot ? List.of(piece(jobRoot, EVERYONE)) : null;
      case GATHER, GATHERV -> me == jobRoot ? each(peer -> piece(peer, me)) : null;
      case SCATTER, SCATTERV -> root >= 0 ? List.of(piece(jobRoot, me)) : null;
      case ALL_GATHER, ALL_GATHERV -> each(peer -> piece(peer, EVERYONE));
      case ALL_TO_ALL, ALL_TO_ALLV -> each(peer -> piece(peer, me));
      case REDUCE -> me == jobRoot ? List.of(combined(0, count, peers)) : null;
      case ALL_REDUCE -> List.of(combined(0, count, peers));
      case REDUCE_SCATTER, REDUCE_SCATTERV ->
          List.of(combined(cuts()[rank], cuts()[rank + 1], peers));
      case SCAN -> List.of(combined(0, count, Arrays.copyOf(peers, rank + 1)));
      case EXCLUSIVE_SCAN -> List.of(combined(0, count, Arrays.copyOf(peers, rank)));
      case NEIGHBOUR_ALL_GATHER, NEIGHBOUR_ALL_GATHERV ->
          IntStream.of(communicator.topology().sources(rank))
              .mapToObj(from -> from < 0 ? new Piece(count, null) : piece(peers[from], EVERYONE))
              .toList();
      case NEIGHBOUR_ALL_TO_ALL, NEIGHBOUR_ALL_TO_ALLV ->
          edges(communicator.topology().sources(rank), false);
    };
  }

  private List<Piece> each(IntFunction<Piece> piece) {
    return IntStream.of(peers).mapToObj(piece).toList();
  }

  private List<Piece> edges(int[] neighbours, boolean outward) {
    return IntStream.range(0, neighbours.length)
        .mapToObj(index -> edge(neighbours, index, outward))
        .toList();
  }

  /** In a grid, what leaves by one side arrives by the opposite. Other edges pair up in order. */
  private Piece edge(int[] neighbours, int index, boolean outward) {
    int neighbour = neighbours[index];
    if (neighbour == NULL_RANK) {
      return new Piece(count, null);
    }
    int edge =
        communicator.topology() instanceof Cartesian
            ? (outward ? index : index ^ 1)
            : (int) Arrays.stream(neighbours, 0, index).filter(each -> each == neighbour).count();
    return outward ? piece(me, peers[neighbour], edge) : piece(peers[neighbour], me, edge);
  }

  private Piece piece(int from, int to) {
    return piece(from, to, 0);
  }

  private Piece piece(int from, int to, int edge) {
    // In place, a block has the room of the one that it replaces.
    int ends = inPlace ? Objects.hash(from + to, from * to) : Objects.hash(from, to);
    int[] lengths = {count, count, count + 1, count / 2, Math.min(count, 1), 0};
    int length =
        collective.varies() && count > 0
            ? lengths[new SplittableRandom(Objects.hash(seed, ends, edge)).nextInt(lengths.length)]
            : count;
    int name = seed + 101 * from + 7001 * to + 523 * edge;
    return new Piece(length, run -> Payload.bytes(name + run, length * (int) element.size()));
  }

  /** Where a reduce-scatter cuts. Two groups cut the same total, each among its own ranks. */
  private int[] cuts() {
    int size = communicator.size();
    int block = communicator.isInter() ? count * peers.length : count;
    int[] cuts = IntStream.rangeClosed(0, size).map(index -> index * block).toArray();
    SplittableRandom shared = new SplittableRandom(seed + 1L);
    for (int index = 1; collective.varies() && index < size; index++) {
      cuts[index] = shared.nextInt(3) == 0 ? cuts[index - 1] : shared.nextInt(size * block + 1);
    }
    Arrays.sort(cuts);
    return cuts;
  }

  /** A range of those ranks' vectors, combined from left to right. */
  private Piece combined(int start, int end, int... ranks) {
    return new Piece(end - start, ranks.length == 0 ? null : run -> fold(start, end, ranks, run));
  }

  private byte[] fold(int start, int end, int[] ranks, int run) {
    LongBinaryOperator operator = op.isCommutative() ? Long::sum : CollectiveModel::compose;
    ByteBuffer bytes = ByteBuffer.allocate(8 * (end - start)).order(ByteOrder.nativeOrder());
    LongBuffer longs = bytes.asLongBuffer();
    for (int index = start; index < end; index++) {
      long value = operand(ranks[0], index, run);
      for (int next = 1; next < ranks.length; next++) {
        value = operator.applyAsLong(value, operand(ranks[next], index, run));
      }
      longs.put(value);
    }
    return bytes.array();
  }

  private long operand(int rank, int index, int run) {
    long mixed = (index + 1_000_003L * (seed + run + 1009L * rank)) * 0x9e3779b97f4a7c15L;
    return mixed ^ mixed >>> 29;
  }

  @Override
  public String toString() {
    return "%s%s of %d %s (seed %d, root %d%s) on rank %d of %d"
        .formatted(
            collective,
            inPlace ? " in place" : "",
            count,
            element,
            seed,
            root,
            collective.reduces() ? ", " + (op.isCommutative() ? op : "in rank order") : "",
            communicator.rank(),
            communicator.size());
  }
}
