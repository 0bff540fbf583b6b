package io.verbena.conformance;

import static io.verbena.conformance.BlockBuffer.Cut.BACK_TO_BACK;
import static io.verbena.conformance.BlockBuffer.Cut.DISPLACED;
import static io.verbena.conformance.BlockBuffer.Cut.FITTED;
import static io.verbena.conformance.BlockBuffer.Cut.SEPARATE;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Blocks;
import io.verbena.Collectives;
import io.verbena.Communicator;
import io.verbena.Reduction;
import io.verbena.Span;
import io.verbena.conformance.BlockBuffer.Cut;
import io.verbena.conformance.CollectiveModel.Piece;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * One collective with its buffers, checked against a {@link CollectiveModel}. In half of the trials
 * each rank picks its own memory and datatypes. In the rest all use contiguous arenas, or arrays.
 */
final class CollectiveTrial {
  private static final List<Storage> USUAL =
      List.of(
          Storage.ARRAY, Storage.VERBENA_ARENA, Storage.SHARED_SEGMENT, Storage.CONFINED_SEGMENT);

  /** With nothing {@code after}, the library may leave anything but at the start. */
  private record Holding(BlockBuffer buffer, List<Piece> before, List<Piece> after) {}

  private final Communicator communicator;
  private final Buffers buffers;
  private final CollectiveModel model;
  private final SplittableRandom own;
  private final Storage uniform;
  private final List<Holding> holdings = new ArrayList<>();
  private BlockBuffer data;
  private BlockBuffer result;
  private int run;

  /** All ranks pass the same collective, size of a block, and seed. */
  CollectiveTrial(
      Communicator communicator, Buffers buffers, Collective collective, int bytes, int seed) {
    this.communicator = communicator;
    this.buffers = buffers;
    model = new CollectiveModel(communicator, collective, bytes, seed);
    own = new SplittableRandom(1000L * seed + communicator.group().jobRank(communicator.rank()));
    SplittableRandom shared = new SplittableRandom(-1L - seed);
    int memory = shared.nextInt(4);
    uniform = memory < 2 ? USUAL.get(memory) : null;
    List<Piece> given = model.given();
    List<Piece> gotten = model.gotten();
    if (!model.inPlace || !holdInPlace(given, gotten)) {
      holdApart(given, gotten, shared.nextInt(3) == 0);
    }
  }

  /** Runs each of those collectives with each size, in the three forms by turns. */
  static void sweep(
      Communicator communicator, List<Collective> collectives, int firstSeed, int... sizes) {
    int seed = firstSeed;
    for (int turn = 0; turn < sizes.length; turn++) {
      try (Buffers buffers = new Buffers(communicator)) {
        for (int index = 0; index < collectives.size(); index++) {
          new CollectiveTrial(communicator, buffers, collectives.get(index), sizes[turn], seed++)
              .run(Cycle.pick(Form.values(), firstSeed + turn + index));
        }
      }
    }
  }

  void run(Form form) {
    fill();
    call(form.collectives(communicator));
    verify();
  }

  private void holdApart(List<Piece> given, List<Piece> gotten, boolean allFit) {
    Collective collective = model.collective;
    if (given != null) {
      boolean blocks =
          switch (collective) {
            case SCATTERV, ALL_TO_ALLV, NEIGHBOUR_ALL_TO_ALLV -> true;
            default -> false;
          };
      data = hold(blocks ? anyCut() : BACK_TO_BACK, given, given);
    }
    if (gotten != null) {
      boolean ownFit = own.nextInt(3) == 0;
      Cut cut =
          switch (collective) {
            case ALL_GATHERV, NEIGHBOUR_ALL_GATHERV -> allFit ? FITTED : anyCut();
            case GATHERV, ALL_TO_ALLV, NEIGHBOUR_ALL_TO_ALLV -> ownFit ? FITTED : anyCut();
            default -> BACK_TO_BACK;
          };
      List<Piece> after =
          gotten.stream()
              .map(piece -> cut == FITTED && piece.content() == null ? new Piece(0, null) : piece)
              .toList();
      result = hold(cut, after.stream().map(Piece::blank).toList(), after);
    }
  }

  /** Tells whether this rank has an in-place part in it. */
  private boolean holdInPlace(List<Piece> given, List<Piece> gotten) {
    Cut cut = model.collective.varies() ? anyCut() : BACK_TO_BACK;
    data =
        switch (model.collective) {
          case GATHER, GATHERV, ALL_GATHER, ALL_GATHERV ->
              gotten == null ? null : hold(cut, onlyOwn(gotten), gotten);
          case SCATTER, SCATTERV -> given == null ? null : hold(cut, given, given);
          case ALL_TO_ALL, ALL_TO_ALLV -> hold(cut, given, gotten);
          case REDUCE, ALL_REDUCE, SCAN, EXCLUSIVE_SCAN ->
              hold(
                  cut,
                  given,
                  gotten == null || gotten.getFirst().content() == null ? given : gotten);
          case REDUCE_SCATTER, REDUCE_SCATTERV -> hold(BACK_TO_BACK, given, null);
          default -> null;
        };
    result = data;
    return data != null;
  }

  private List<Piece> onlyOwn(List<Piece> pieces) {
    List<Piece> some = new ArrayList<>(pieces.stream().map(Piece::blank).toList());
    some.set(communicator.rank(), pieces.get(communicator.rank()));
    return some;
  }

  private Cut anyCut() {
    return pick(List.of(BACK_TO_BACK, DISPLACED, SEPARATE));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(own.nextInt(choices.size()));
  }

  private BlockBuffer hold(Cut cut, List<Piece> before, List<Piece> after) {
    List<Layout> layouts =
        cut == SEPARATE || (cut == BACK_TO_BACK && before.size() == 1)
            ? List.of(Layout.values())
            : List.of(Layout.CONTIGUOUS, Layout.RESIZED);
    BlockBuffer buffer =
        new BlockBuffer(before, cut, (int) model.element.size(), count -> region(layouts, count));
    holdings.add(new Holding(buffer, before, after));
    return buffer;
  }

  private Region region(List<Layout> layouts, int count) {
    boolean plain = uniform != null || own.nextInt(3) == 0;
    Storage storage =
        uniform != null ? uniform : pick(own.nextInt(8) == 0 ? Storage.WRITABLE : USUAL);
    Layout layout = plain ? Layout.CONTIGUOUS : pick(layouts);
    return buffers.slab(storage, model.element, layout.extent(count)).region(layout, count);
  }

  /** Puts data in place that differs from the last run's. */
  void fill() {
    run++;
    holdings.forEach(holding -> holding.buffer.fill(holding.before, run));
  }

  /** It allocates nothing. */
  void call(Collectives on) {
    Span out = data == null ? null : data.span();
    Span in = result == null ? null : result.span();
    Blocks outs = data == null ? null : data.blocks();
    Blocks ins = result == null ? null : result.blocks();
    Reduction op = model.op;
    int root = model.root;
    switch (model.collective) {
      case BROADCAST -> on.broadcast(out != null ? out : in, root);
      case GATHER -> on.gather(out, in, root);
      case GATHERV -> on.gatherv(out, ins, root);
      case SCATTER -> on.scatter(out, in, root);
      case SCATTERV -> on.scatterv(outs, in, root);
      case ALL_GATHER -> on.allGather(out, in);
      case ALL_GATHERV -> on.allGatherv(out, ins);
      case ALL_TO_ALL -> on.allToAll(out, in);
      case ALL_TO_ALLV -> on.allToAllv(outs, ins);
      case REDUCE -> on.reduce(out, in, op, root);
      case ALL_REDUCE -> on.allReduce(out, in, op);
      case REDUCE_SCATTER -> on.reduceScatter(out, in, op);
      case REDUCE_SCATTERV -> on.reduceScatterv(outs, in, op);
      case SCAN -> on.scan(out, in, op);
      case EXCLUSIVE_SCAN -> on.exclusiveScan(out, in, op);
      case NEIGHBOUR_ALL_GATHER -> on.neighbourAllGather(out, in);
      case NEIGHBOUR_ALL_GATHERV -> on.neighbourAllGatherv(out, ins);
      case NEIGHBOUR_ALL_TO_ALL -> on.neighbourAllToAll(out, in);
      case NEIGHBOUR_ALL_TO_ALLV -> on.neighbourAllToAllv(outs, ins);
    }
  }

  void verify() {
    try {
      for (Holding holding : holdings) {
        if (holding.after != null) {
          holding.buffer.expect(holding.after, run);
        } else {
          expectAtStart(holding.buffer.span(), model.gotten().getFirst().content().apply(run));
        }
      }
    } catch (AssertionError wrong) {
      throw new AssertionError(this + ": " + wrong.getMessage(), wrong);
    }
  }

  private void expectAtStart(Span buffer, byte[] expected) {
    byte[] packed = new byte[(int) buffer.bytes()];
    communicator.pack(buffer, Span.of(packed), 0);
    assertThat(Arrays.mismatch(packed, 0, expected.length, expected, 0, expected.length))
        .as("the first wrong byte")
        .isEqualTo(-1);
  }

  @Override
  public String toString() {
    return model + ", from " + data + " to " + result;
  }
}
