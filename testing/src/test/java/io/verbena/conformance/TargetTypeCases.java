package io.verbena.conformance;

import static io.verbena.Datatype.BYTE;
import static io.verbena.Datatype.DOUBLE_INT;
import static io.verbena.Datatype.INT;
import static io.verbena.Datatype.LONG;
import static io.verbena.Datatype.SHORT;
import static io.verbena.conformance.Layout.CONTIGUOUS;
import static io.verbena.conformance.Layout.STRIDED;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Op;
import io.verbena.Span;
import io.verbena.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Accesses with a derived datatype at the target, and another at the origin. */
final class TargetTypeCases {
  private static final int ROOM = 60_000;

  private TargetTypeCases() {}

  @Case
  static void everyLayoutToEveryLayout(Communicator world, Buffers buffers, Layout there) {
    Backing backing = Cycle.pick(Backing.values(), there.name().length());
    Parts parts = backing.open(world, buffers, SHORT, Layout.MAX_SPREAD * 20_002);
    Window window = parts.window;
    int turn = 0;
    for (Layout here : Layout.values()) {
      for (int count : here == there ? new int[] {0, 7, 20_002} : new int[] {301}) {
        int seed = ++turn;
        Datatype type = there.datatype(SHORT, count);
        int items = there.items(count);
        Region own = parts.own(there, count).clear();
        Region out = buffers.region(Storage.Main.number(turn), SHORT, here, count).fill(seed);
        Region in = buffers.region(Storage.Main.number(turn + 1), SHORT, here, count);
        Synchronisation epoch = Synchronisation.number(turn);
        epoch.run(world, window, to -> window.put(out.span(), to, parts.at(to, 0), type, items));
        own.expect(seed);
        epoch.run(world, window, to -> window.get(in.span(), to, parts.at(to, 0), type, items));
        in.expect(seed);
      }
    }
    window.close();
  }

  /**
   * Both ranks draw the same accesses, so each one's part must end up as its model of the other.
   */
  @Case
  static void randomTypesAgreeWithAModel(Communicator world, Buffers buffers, Backing backing) {
    Random random = new Random(backing.name().hashCode());
    Parts parts = backing.open(world, buffers, INT, ROOM);
    Arena arena = world.openArena();
    for (int trial = 0; trial < Effort.rounds(20); ) {
      RandomType here = RandomType.next(random, random.nextInt(4));
      RandomType there = RandomType.next(random, random.nextInt(1, 4));
      int repeats =
          trial % 10 == 9 ? 5000 / (here.positions().size() * there.positions().size()) : 0;
      Side origin = Side.of(here, there.positions().size() * (1 + repeats), random);
      Side target = Side.of(there, here.positions().size() * (1 + repeats), random);
      if (Math.max(origin.model.length, target.model.length) <= ROOM) {
        access(world, parts, arena, origin, target, trial++);
      }
    }
    parts.window.close();
    arena.close();
  }

  /** Items of a type amid random ints, with the type's origin at index {@code start}. */
  @SuppressWarnings("ArrayRecordComponent") // The model is there to be changed.
  private record Side(Datatype datatype, int items, int start, int[] indices, int[] model) {
    static Side of(RandomType type, int items, Random random) {
      int[] positions = type.positions(items);
      int start = random.nextInt(3) - Math.min(0, IntStream.of(positions).min().orElseThrow());
      int[] indices = IntStream.of(positions).map(position -> start + position).toArray();
      int length = Math.max(start, IntStream.of(indices).max().orElseThrow()) + 3;
      return new Side(type.datatype(), items, start, indices, random.ints(length).toArray());
    }

    Span span(MemorySegment memory) {
      return Span.of(memory, (long) start * Integer.BYTES, datatype, items);
    }

    void expect(MemorySegment memory, String what) {
      MemorySegment expected = MemorySegment.ofArray(model);
      assertThat(memory.asSlice(0, expected.byteSize()).mismatch(expected))
          .as("the first wrong byte of %d %s after %s", items, datatype, what)
          .isEqualTo(-1);
    }
  }

  private static void access(
      Communicator world, Parts parts, Arena arena, Side origin, Side target, int trial) {
    Window window = parts.window;
    parts.memory().copyFrom(MemorySegment.ofArray(target.model));
    MemorySegment data = MemorySegment.ofArray(origin.model.clone());
    MemorySegment buffer =
        trial % 3 == 0
            ? MemorySegment.ofArray(origin.model.clone())
            : arena.allocateFrom(JAVA_INT, origin.model);
    Span span = origin.span(buffer);
    String call =
        Cycle.pick(new String[] {"put", "get", "accumulate", "getAccumulate"}, trial + trial / 10);
    Synchronisation.number(trial / 4)
        .run(
            world,
            window,
            trial % 7 == 0 ? 0 : 1,
            rank -> {
              long at = parts.at(rank, target.start);
              switch (call) {
                case "put" -> window.put(span, rank, at, target.datatype, target.items);
                case "get" -> window.get(span, rank, at, target.datatype, target.items);
                case "accumulate" ->
                    window.accumulate(span, rank, at, target.datatype, target.items, Op.SUM);
                default ->
                    window.getAccumulate(
                        origin.span(data), span, rank, at, target.datatype, target.items, Op.SUM);
              }
            });
    for (int i = 0; i < origin.indices.length; i++) {
      int mine = origin.model[origin.indices[i]];
      int theirs = target.model[target.indices[i]];
      origin.model[origin.indices[i]] = call.startsWith("get") ? theirs : mine;
      target.model[target.indices[i]] =
          switch (call) {
            case "put" -> mine;
            case "get" -> theirs;
            default -> mine + theirs;
          };
    }
    target.expect(parts.memory(), call);
    origin.expect(buffer, call);
  }

  /** The type's description alone is longer than a frame. */
  @Case
  static void thousandsOfIrregularBlocks(Communicator world, Buffers buffers, Backing backing) {
    int count = 6000;
    long[] places = LongStream.range(0, count).map(i -> i * i % 3 + i * 7919 % count * 3).toArray();
    Datatype scattered = LONG.blockIndexed(1, places);
    Parts parts = backing.open(world, buffers, LONG, 3 * count);
    Window window = parts.window;
    long[] values = LongStream.rangeClosed(1, count).toArray();
    long[] fetched = new long[count];
    Synchronisation.FENCE.run(
        world, window, to -> window.put(Span.of(values), to, parts.at(to, 0), scattered, 1));
    Synchronisation.FENCE.run(
        world,
        window,
        to ->
            window.getAccumulate(
                Span.of(values), Span.of(fetched), to, parts.at(to, 0), scattered, 1, Op.SUM));
    long[] expected = new long[3 * count];
    IntStream.range(0, count).forEach(i -> expected[(int) places[i]] = 2 * values[i]);
    assertThat(Arrays.mismatch(fetched, values)).isEqualTo(-1);
    assertThat(parts.memory().asSlice(0, 24L * count).mismatch(MemorySegment.ofArray(expected)))
        .isEqualTo(-1);
    window.close();
  }

  @Case
  static void structsKeepTheTargetsPadding(Communicator world, Buffers buffers, Backing backing) {
    int count = 3001;
    Datatype tight = DOUBLE_INT.resized(0, 12);
    Parts parts = backing.open(world, buffers, BYTE, 16 * count);
    Window window = parts.window;
    byte[] data = Payload.bytes(1, 12 * count);
    byte[] fetched = new byte[data.length];
    Synchronisation.SHARED_LOCK.run(
        world,
        window,
        to -> {
          window.put(Span.of(data, 0, tight, count), to, parts.at(to, 0), DOUBLE_INT, count);
          window.flush(to);
          window.get(Span.of(fetched, 0, tight, count), to, parts.at(to, 0), DOUBLE_INT, count);
        });
    byte[] expected = new byte[16 * count];
    IntStream.range(0, count).forEach(i -> System.arraycopy(data, 12 * i, expected, 16 * i, 12));
    assertThat(parts.memory().asSlice(0, expected.length).mismatch(MemorySegment.ofArray(expected)))
        .isEqualTo(-1);
    Payload.expect(fetched, 1, data.length);
    window.close();
  }

  @Case
  static void theReceivingSideMayHaveRoomToSpare(
      Communicator world, Buffers buffers, Backing backing) {
    Parts parts = backing.open(world, buffers, INT, 20);
    Window window = parts.window;
    for (Layout layout : List.of(CONTIGUOUS, STRIDED)) {
      Region own = parts.own(layout, 10).clear();
      Span out = buffers.region(Storage.ARRAY, INT, CONTIGUOUS, 7).fill(1).span();
      Region in = buffers.region(Storage.VERBENA_ARENA, INT, layout, 10);
      Datatype ten = layout.datatype(INT, 10);
      Datatype four = layout.datatype(INT, 4);
      Synchronisation.FENCE.run(
          world, window, to -> window.put(out, to, parts.at(to, 0), ten, layout.items(10)));
      own.expectFirst(7, 1);
      Synchronisation.FENCE.run(
          world, window, to -> window.get(in.span(), to, parts.at(to, 0), four, layout.items(4)));
      in.expectFirst(4, 1);
    }
    window.close();
  }

  @Case
  static void noItemsOfAnyTypeFitAnywhere(Communicator world) {
    Window window = world.allocateWindow(INT, 2L * world.rank());
    Span none = Span.of(new int[0]);
    for (Datatype type : List.of(INT, INT.vector(2, 1, -3), INT.blockIndexed(1, new long[] {9}))) {
      Synchronisation.FENCE.run(
          world,
          window,
          target -> {
            window.put(none, target, 0, type, 0);
            window.get(none, target, 2L * target, type, 0);
            window.accumulate(none, target, 0, type, 0, Op.SUM);
          });
    }
    assertThat(window.memory().toArray(JAVA_INT)).isEqualTo(new int[2 * world.rank()]);
    window.close();
  }

  /** Only the data must lie in the window, and a get may read an element twice. */
  @Case
  static void typesThatReachBackOrRepeat(Communicator world) {
    int[] array = {1, 2, 3, 4, 5};
    Window window = world.createWindow(Span.of(array));
    int[] fetched = new int[9];
    Synchronisation.FENCE.run(
        world,
        window,
        target -> {
          window.get(Span.of(fetched, 0, 3), target, 4, INT.vector(3, 1, -2), 1);
          window.get(Span.of(fetched, 3, 2), target, 0, INT.resized(-8, 16), 2);
          window.get(Span.of(fetched, 5, 4), target, 1, INT.vector(2, 2, 1), 1);
        });
    window.close();
    assertThat(fetched).containsExactly(5, 3, 1, 1, 5, 2, 3, 3, 4);
  }
}
