package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Blocks;
import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.Span;
import io.verbena.Topology;
import io.verbena.collectives.Kind;
import io.verbena.collectives.Plans;
import io.verbena.collectives.Team;
import io.verbena.spi.Memory;
import org.jspecify.annotations.Nullable;

/** Checks a {@link CollectiveCall}, and lays its buffers out as the areas that its plan expects. */
final class Binding {
  /** A broadcast's parts begin at multiples of this, whatever each rank's datatype is. */
  private static final long BROADCAST_GRAIN = Memory.CACHE_LINE;

  private static final long UNKNOWN = -1;

  final Side data;
  final Side result;
  final Combiner combiner;

  /** The call's own, or a variant that its buffers ask for. */
  Kind kind = Kind.BARRIER;

  /** The size that all ranks agree on, as {@link Plans#plan} takes it. */
  long bytes;

  /** Above zero for a vector: its parts begin at multiples of this. */
  long grain;

  boolean isInPlace;

  /** The result, if the library works out its counts. */
  @Nullable Blocks fitted;

  private final CollectiveCall call;
  private final Operation user;
  private int rank;
  private int partners;
  private boolean isInter;
  private boolean isRoot;
  private boolean isTopologyChecked;

  /** Whether this rank has a part besides a root's. */
  private boolean isMember;

  Binding(CollectiveCall call, Operation user) {
    this.call = call;
    this.user = user;
    data = new Side(user.engine);
    result = new Side(user.engine);
    combiner = new Combiner(user.engine);
  }

  void clear() {
    data.clear();
    result.clear();
    fitted = null;
  }

  void bind(Party party, @Nullable Topology topology) {
    clear();
    kind = call.kind;
    bytes = UNKNOWN;
    grain = 0;
    rank = party.team().rank();
    partners = party.partners();
    isInter = party.isInter();
    isInPlace = false;
    findRole();
    switch (call.kind) {
      case BARRIER -> {}
      case BROADCAST -> bindBroadcast();
      case REDUCE, ALL_REDUCE, SCAN, EXCLUSIVE_SCAN -> bindReduction();
      case GATHER, GATHER_V, ALL_GATHER, ALL_GATHER_V -> bindGather();
      case SCATTER, SCATTER_V -> bindScatter();
      case REDUCE_SCATTER -> bindReduceScatter(party.team().size());
      case NEIGHBOUR_ALL_GATHER, NEIGHBOUR_ALL_TO_ALL -> bindNeighbours(party.team(), topology);
      default -> bindAllToAll();
    }
    if (isInPlace && isInter) {
      throw user.refuse(ErrorKind.BUFFER, "between two groups no collective is in place");
    }
    if (!isInPlace
        && data.isUsed()
        && result.isUsed()
        && call.data instanceof Span from
        && call.result instanceof Span to) {
      user.require(Checks.apart(from, to));
    }
  }

  private void findRole() {
    int root = call.root;
    boolean hasRoot = call.hasRoot();
    isRoot = !hasRoot || root == (isInter ? Communicator.ROOT : rank);
    isMember = !hasRoot || Checks.isRank(root, partners);
    if (!isMember && !(isInter && (isRoot || root == Communicator.NULL_RANK))) {
      throw user.explain(Checks.badRank(ErrorKind.ROOT, "root", root, partners));
    }
  }

  private Span span(@Nullable Object buffer, String role) {
    if (buffer instanceof Span span) {
      return span;
    }
    throw user.refuse(ErrorKind.BUFFER, "this rank needs " + role + ", but passed null");
  }

  /** Tells whether the call is in place, which it is if one object stands for both. */
  @SuppressWarnings("ReferenceEquality")
  private boolean findInPlace(@Nullable Object one, @Nullable Object many) {
    isInPlace =
        one == many || (many instanceof Blocks blocks && (one == null || one == blocks.whole()));
    return isInPlace;
  }

  private void fill() {
    result.isFilled = true;
    if (call.result instanceof Blocks blocks) {
      Span whole = blocks.whole();
      for (int block = 0; block < (whole != null ? 1 : blocks.size()); block++) {
        user.require(Checks.writable(blocks.span(block)));
      }
      if (blocks.isOverlapping()) {
        throw user.refuse(ErrorKind.BUFFER, "the blocks to fill overlap");
      }
    } else if (call.result instanceof Span span) {
      user.require(Checks.writable(span));
    }
  }

  private void holdMany(Side side, @Nullable Object buffer, int count) {
    String role = side == data ? "data" : "a result";
    if (buffer instanceof Blocks blocks && blocks.isFitted() && side == result) {
      fitted = blocks;
      side.holdEqual(blocks.span(0), 1);
      side.cut.equal(count, 0);
      side.fingerprint = -1;
    } else if (buffer instanceof Blocks blocks) {
      if (blocks.size() != count) {
        throw user.refuse(ErrorKind.COUNT, "it needs " + count + " blocks, not " + blocks.size());
      }
      side.holdListed(blocks);
    } else {
      Span span = span(buffer, role);
      if (count > 0 && span.count() % count != 0) {
        throw user.refuse(ErrorKind.COUNT, span + " do not divide into " + count + " equal blocks");
      }
      side.holdEqual(span, count);
    }
  }

  /** A rank that has only one of the two still cuts its scratch space like either. */
  private static void mirror(Side used, Side unused) {
    unused.cut.equal(1, used.cut.start(1));
    unused.fingerprint = used.fingerprint;
  }

  /** MPI asks for exact counts, but programs rely on an alltoallv that leaves room to spare. */
  boolean takesShortBlocks() {
    return kind == Kind.ALL_TO_ALL_V;
  }

  /** What this rank sends to itself must fit like any message. */
  private void checkOwnBlock(int dataBlock, int resultBlock) {
    if (isInter || isInPlace) {
      return;
    }
    long sent = data.cut.lengthOf(dataBlock);
    long room = result.cut.lengthOf(resultBlock);
    int from = data.fingerprintOf(dataBlock, sent);
    boolean fits = fitted != null || sent == room || (sent < room && takesShortBlocks());
    int to = result.fingerprintOf(resultBlock, fits ? sent : room);
    boolean alike = from == to || sent == 0 || Checks.isUntyped(from, to);
    if (!alike || !fits) {
      throw user.refuse(
          alike || (room == 0 && fitted == null) ? ErrorKind.COUNT : ErrorKind.TYPE,
          "this rank's own block is %s in the data, but %s in the result"
              .formatted(Checks.amount(from, sent), Checks.amount(to, fits ? sent : room)));
    }
  }

  private void bindBroadcast() {
    grain = BROADCAST_GRAIN;
    bytes = 0;
    if (isRoot || isMember) {
      Span buffer = span(call.result, "a buffer");
      bytes = buffer.bytes();
      result.holdEqual(buffer, 1);
      data.fingerprint = result.fingerprint;
      if (!isRoot) {
        fill();
      }
    }
  }

  private void bindReduction() {
    if (isInter && (kind == Kind.SCAN || kind == Kind.EXCLUSIVE_SCAN)) {
      throw user.refuse(ErrorKind.COMMUNICATOR, "there is no scan between two groups");
    }
    boolean hasResult = isRoot && !(kind == Kind.EXCLUSIVE_SCAN && rank == 0);
    bytes = 0;
    grain = 1;
    if (!isMember && !isRoot) {
      return;
    }
    Span model = isMember ? span(call.data, "data") : span(call.result, "a result");
    useOperation(model);
    bytes = model.bytes();
    grain = combiner.grain();
    if (isMember) {
      data.holdEqual(model, 1);
    }
    if (hasResult) {
      Span buffer = span(call.result, "a result");
      checkAlike(model, buffer, bytes);
      result.holdEqual(buffer, 1);
      isInPlace = isMember && findInPlace(model, buffer);
      fill();
    }
    data.fingerprint = model.fingerprint();
    result.fingerprint = data.fingerprint;
  }

  private void useOperation(Span model) {
    user.require(combiner.use(requireNonNull(call.op, "op"), model.datatype()));
  }

  private void checkAlike(Span model, Span buffer, long expected) {
    user.require(Combiner.objectionToResult(model, buffer, expected));
  }

  private void bindGather() {
    boolean varies = kind == Kind.GATHER_V || kind == Kind.ALL_GATHER_V;
    if (isRoot) {
      holdMany(result, call.result, partners);
      fill();
    }
    if (isRoot && isMember && findInPlace(call.data, call.result)) {
      if (fitted != null || isInter) {
        throw user.refuse(ErrorKind.BUFFER, "this rank needs data apart from the result");
      }
      data.holdBlockOf(result, rank);
    } else if (isMember) {
      data.holdEqual(span(call.data, "data"), 1);
      if (isRoot) {
        checkOwnBlock(0, rank);
      } else {
        mirror(data, result);
      }
    } else if (isRoot) {
      mirror(result, data);
    }
    bytes = varies ? UNKNOWN : result.cut.start(1);
    if (kind == Kind.ALL_GATHER_V) {
      bindAllGatherv();
    }
  }

  private void bindAllGatherv() {
    if (fitted != null || isInter) {
      kind = Kind.ALL_GATHER_UNKNOWN;
      return;
    }
    bytes = result.bytes();
    // A message may hold many blocks, so it can vouch only for a single element type.
    Span whole = call.result instanceof Blocks blocks ? blocks.whole() : null;
    int elements = whole == null ? 0 : whole.datatype().elementMask();
    result.fingerprint = Integer.bitCount(elements) == 1 ? elements : Checks.UNTYPED;
    data.fingerprint = result.fingerprint;
  }

  private void bindScatter() {
    if (isRoot) {
      holdMany(data, call.data, partners);
      mirror(data, result);
    }
    // In place, the root's result stays unused.
    if (isMember && !(isRoot && findInPlace(call.result, call.data))) {
      result.holdEqual(span(call.result, "a result"), 1);
      fill();
      if (isRoot) {
        checkOwnBlock(rank, 0);
      } else {
        mirror(result, data);
      }
    }
    bytes = kind == Kind.SCATTER ? data.cut.start(1) : UNKNOWN;
  }

  @SuppressWarnings("ReferenceEquality")
  private void bindAllToAll() {
    holdMany(data, call.data, partners);
    holdMany(result, call.result, partners);
    fill();
    isInPlace = call.data == call.result;
    checkOwnBlock(rank, rank);
    bytes = kind == Kind.ALL_TO_ALL ? data.cut.start(1) : UNKNOWN;
    if (isInPlace) {
      kind = Kind.ALL_TO_ALL_IN_PLACE;
      user.require(
          fitted == null ? null : new Fault(ErrorKind.BUFFER, "fitted blocks cannot be in place"));
    }
  }

  private void bindReduceScatter(int size) {
    holdMany(data, call.data, size);
    Span model = call.data instanceof Blocks blocks ? blocks.whole() : span(call.data, "data");
    if (model == null || !data.isBackToBack()) {
      throw user.refuse(ErrorKind.BUFFER, "the blocks must lie back to back in one span");
    }
    useOperation(model);
    Span buffer = span(call.result, "a result");
    long own = data.cut.lengthOf(rank);
    if (!findInPlace(buffer, call.data)) {
      checkAlike(model, buffer, own);
    }
    result.hold(buffer, 0, own);
    result.cut.equal(1, own);
    fill();
    bytes = data.bytes();
    data.fingerprint = model.datatype().fingerprint(model.datatype().size());
    result.fingerprint = data.fingerprint;
  }

  private void bindNeighbours(Team team, @Nullable Topology topology) {
    if (topology == null) {
      throw user.refuse(ErrorKind.TOPOLOGY, "the communicator has no topology");
    }
    if (!isTopologyChecked) {
      user.require(Topologies.objectionToExchange(topology, rank));
      isTopologyChecked = true;
    }
    boolean gathers = kind == Kind.NEIGHBOUR_ALL_GATHER;
    holdMany(data, call.data, gathers ? 1 : team.destinations().length);
    holdMany(result, call.result, team.sources().length);
    fill();
  }
}
