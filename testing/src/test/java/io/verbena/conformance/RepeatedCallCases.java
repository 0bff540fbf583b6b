package io.verbena.conformance;

import static io.verbena.conformance.Checks.expectFailure;
import static io.verbena.conformance.Checks.expectUsable;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.verbena.Blocks;
import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Op;
import io.verbena.Span;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** A collective that comes again and again takes a short way, and must do just the same. */
final class RepeatedCallCases {
  /** More than it takes to learn a call. */
  private static final int OFTEN = 40;

  enum Call {
    BROADCAST,
    GATHER,
    SCATTER,
    SCATTER_V,
    ALL_GATHER,
    ALL_GATHER_IN_PLACE,
    ALL_TO_ALL,
    REDUCE,
    ALL_REDUCE_IN_PLACE,
    REDUCE_SCATTER,
    SCAN,
    EXCLUSIVE_SCAN
  }

  private RepeatedCallCases() {}

  private static Span longs(MemorySegment memory, long count) {
    return Span.of(memory, Datatype.LONG, count);
  }

  /** Ranks on a host try out one copy and two, and change between them as they go. */
  @Case(ranks = {2, 3})
  static void longDataIsRightWhicheverWayIsTried(Communicator world) {
    int count = 9_001;
    int size = world.size();
    int left = (world.rank() + size - 1) % size;
    try (Arena arena = world.openArena()) {
      MemorySegment data = arena.allocate(JAVA_LONG, count);
      MemorySegment result = arena.allocate(JAVA_LONG, (long) count * size);
      Span out = longs(data, count);
      Span in = longs(result, count);
      for (int turn = 0; turn < OFTEN; turn++) {
        long first = 1_000_000L * turn;
        data.copyFrom(ramp(first + world.rank(), 1, count));
        world.sendReceive(out, (world.rank() + 1) % size, 0, in, left, 0);
        expectAt(result, 0, ramp(first + left, 1, count));
        world.allGather(out, longs(result, (long) count * size));
        expectAt(result, (long) left * count, ramp(first + left, 1, count));
        world.allReduce(out, in, Op.SUM);
        expectAt(result, 0, ramp(size * first + size * (size - 1L) / 2, size, count));
      }
    }
  }

  private static MemorySegment ramp(long first, long step, int count) {
    long[] values = new long[count];
    Arrays.setAll(values, index -> first + index * step);
    return MemorySegment.ofArray(values);
  }

  private static void expectAt(MemorySegment memory, long index, MemorySegment expected) {
    assertThat(memory.asSlice(index * Long.BYTES, expected.byteSize()).mismatch(expected))
        .isEqualTo(-1);
  }

  /** Buffers change places and kinds between calls, and now and then a rank is late. */
  @Case(ranks = {2, 3, 5})
  static void eachCallMovesItsOwnData(Communicator world) {
    Random shared = new Random(1);
    Random own = new Random(world.rank());
    try (Arena arena = world.openArena()) {
      for (int count : new int[] {1, 37}) {
        int room = count * world.size();
        MemorySegment[] memory = {
          arena.allocate(JAVA_LONG, room),
          MemorySegment.ofArray(new long[room]),
          arena.allocate(JAVA_LONG, room)
        };
        for (Call call : Effort.sample(List.of(Call.values()))) {
          for (int turn = 0; turn < OFTEN; turn++) {
            if (own.nextInt(10) == 0) {
              LockSupport.parkNanos(20_000);
            }
            int first = own.nextInt(3);
            int root = shared.nextInt(2) * (world.size() - 1);
            Trial trial =
                new Trial(world, memory[first], memory[(first + 1) % 3], count, root, turn);
            trial.run(call);
          }
        }
      }
    }
  }

  /** Two ranks pass their copies back and forth in the same buffers, whatever the call. */
  @Case
  static void mediumCallsInAnyOrderMoveTheirOwnData(Communicator world) {
    Random shared = new Random(2);
    Random own = new Random(world.rank());
    int room = 2 * 20_000;
    try (Arena arena = world.openArena()) {
      MemorySegment[] memory = {
        MemorySegment.ofArray(new long[room]),
        MemorySegment.ofArray(new long[room]),
        arena.allocate(JAVA_LONG, room)
      };
      for (int turn = 0; turn < Effort.rounds(150); turn++) {
        Call call = Cycle.pick(Call.values(), shared.nextInt(100));
        int count = shared.nextInt(250, shared.nextInt(4) == 0 ? room / 2 : 2000);
        int first = own.nextInt(3);
        MemorySegment out = memory[first].asSlice(0, 16L * count);
        MemorySegment in = memory[(first + 1) % 3].asSlice(0, 16L * count);
        new Trial(world, out, in, count, shared.nextInt(2), turn).run(call);
      }
    }
  }

  private record Trial(
      Communicator world, MemorySegment out, MemorySegment in, int count, int root, int turn) {
    long value(int rank, int index) {
      return 1_000_003L * turn + 1009L * rank + index;
    }

    long sum(int ranks, int index) {
      return IntStream.range(0, ranks).mapToLong(rank -> value(rank, index)).sum();
    }

    void run(Call call) {
      int rank = world.rank();
      int size = world.size();
      int all = count * size;
      for (int index = 0; index < all; index++) {
        out.setAtIndex(JAVA_LONG, index, value(rank, index));
      }
      in.fill((byte) -1);
      int atRoot = rank == root ? 1 : 0;
      IntToLongFunction gathered = index -> value(index / count, index % count);
      switch (call) {
        case BROADCAST -> {
          world.broadcast(longs(rank == root ? out : in, count), root);
          expect(count * (1 - atRoot), index -> value(root, index));
        }
        case GATHER -> {
          world.gather(longs(out, count), longs(in, all), root);
          expect(all * atRoot, gathered);
        }
        case SCATTER -> {
          world.scatter(longs(out, all), longs(in, count), root);
          expect(count, index -> value(root, rank * count + index));
        }
        case SCATTER_V -> {
          long[] counts = IntStream.range(0, size).mapToLong(_ -> count).toArray();
          world.scatterv(Blocks.of(longs(out, all), counts), longs(in, count), root);
          expect(count, index -> value(root, rank * count + index));
        }
        case ALL_GATHER -> {
          world.allGather(longs(out, count), longs(in, all));
          expect(all, gathered);
        }
        case ALL_GATHER_IN_PLACE -> {
          MemorySegment.copy(out, 0, in, 8L * rank * count, 8L * count);
          world.allGather(longs(in, all));
          expect(all, gathered);
        }
        case ALL_TO_ALL -> {
          world.allToAll(longs(out, all), longs(in, all));
          expect(all, index -> value(index / count, rank * count + index % count));
        }
        case REDUCE -> {
          world.reduce(longs(out, count), longs(in, count), Op.SUM, root);
          expect(count * atRoot, index -> sum(size, index));
        }
        case ALL_REDUCE_IN_PLACE -> {
          MemorySegment.copy(out, 0, in, 0, 8L * count);
          world.allReduce(longs(in, count), Op.SUM);
          expect(count, index -> sum(size, index));
        }
        case REDUCE_SCATTER -> {
          world.reduceScatter(longs(out, all), longs(in, count), Op.SUM);
          expect(count, index -> sum(size, rank * count + index));
        }
        case SCAN -> {
          world.scan(longs(out, count), longs(in, count), Op.SUM);
          expect(count, index -> sum(rank + 1, index));
        }
        case EXCLUSIVE_SCAN -> {
          world.exclusiveScan(longs(out, count), longs(in, count), Op.SUM);
          expect(rank == 0 ? 0 : count, index -> sum(rank, index));
        }
      }
    }

    /** The rest of the result, and all of the data, must be untouched. */
    void expect(int filled, IntToLongFunction expected) {
      IntStream indices = IntStream.range(0, count * world.size());
      assertThat(in.toArray(JAVA_LONG))
          .isEqualTo(
              indices.mapToLong(at -> at < filled ? expected.applyAsLong(at) : -1).toArray());
      assertThat(out.getAtIndex(JAVA_LONG, 0)).isEqualTo(value(world.rank(), 0));
    }
  }

  @Case
  static void aFamiliarCallKeepsNoArrayAlive(Communicator world) throws InterruptedException {
    WeakReference<long[]> matrix = broadcastRowsOfAMatrix(world);
    // The very last call is remembered.
    world.broadcast(Span.of(new int[1]), 0);
    while (matrix.get() != null) {
      System.gc();
      Thread.sleep(10);
    }
    expectUsable(world);
  }

  private static WeakReference<long[]> broadcastRowsOfAMatrix(Communicator world) {
    long[] matrix = new long[OFTEN * OFTEN];
    for (int row = 0; row < OFTEN; row++) {
      world.broadcast(Span.of(matrix, row * OFTEN, OFTEN), 0);
    }
    return new WeakReference<>(matrix);
  }

  @Case
  static void aFamiliarCallIsStillChecked(Communicator world) {
    MemorySegment memory = MemorySegment.ofArray(new long[8]);
    Span data = longs(memory, 4);
    Span result = longs(memory.asSlice(32), 4);
    Span doomed;
    try (Arena arena = world.openArena()) {
      doomed = longs(arena.allocate(JAVA_LONG, 4), 4);
      for (int turn = 0; turn < OFTEN; turn++) {
        world.allToAll(data, doomed);
      }
    }
    expectFailure(
        world, ErrorKind.BUFFER, "allToAll", () -> world.allToAll(data, doomed), "closed");
    world.allToAll(data, result);
    Span overlapping = longs(memory.asSlice(8), 4);
    expectFailure(
        world, ErrorKind.BUFFER, "allToAll", () -> world.allToAll(data, overlapping), "overlap");
    Span readOnly = longs(memory.asSlice(32).asReadOnly(), 4);
    expectFailure(world, ErrorKind.BUFFER, "allToAll", () -> world.allToAll(data, readOnly));
    expectUsable(world);
  }

  @Case(ranks = {2, 3})
  static void ranksThatDisagreeOnFamiliarCallsFail(Communicator world) {
    for (int count : new int[] {1, 37}) {
      try (Communicator used = world.duplicate()) {
        Span data = Span.of(new long[count * world.size()]);
        Span result = Span.of(new long[count]);
        for (int turn = 0; turn < OFTEN; turn++) {
          used.reduceScatter(data, result, turn < OFTEN / 2 ? Op.SUM : Op.MAX);
        }
        Op op = world.rank() == 0 ? Op.SUM : Op.MAX;
        MpiException failure =
            catchThrowableOfType(MpiException.class, () -> used.reduceScatter(data, result, op));
        assertThat(failure.kind()).isEqualTo(ErrorKind.MISMATCH);
        expectUsable(used);
      }
    }
  }
}
