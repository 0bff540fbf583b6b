package io.verbena.conformance;

import static io.verbena.Communicator.ANY_SOURCE;
import static io.verbena.Communicator.NULL_RANK;
import static io.verbena.Datatype.DOUBLE;
import static io.verbena.Datatype.INT;
import static io.verbena.Datatype.LONG;
import static io.verbena.conformance.Checks.expectFailure;
import static io.verbena.conformance.Checks.expectUsable;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.ErrorKind;
import io.verbena.Span;
import io.verbena.Window;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Put, get and fence. */
final class WindowCases {
  private WindowCases() {}

  private static void expectMemory(MemorySegment memory, byte[] expected) {
    assertThat(memory.mismatch(MemorySegment.ofArray(expected))).isEqualTo(-1);
  }

  @Case(ranks = {1, 2, 3, 5})
  static void everyRankPutsToAndGetsFromEveryRank(Communicator world) {
    int size = world.size();
    try (Window window = world.allocateWindow(LONG, size)) {
      assertThat(window.memory().toArray(JAVA_LONG)).isEqualTo(new long[size]);
      window.fence();
      for (int round = 0; round < 20; round++) {
        long base = 100L * round;
        for (int target = 0; target < size; target++) {
          window.put(
              Span.of(new long[] {base + 10L * world.rank() + target}), target, world.rank());
        }
        window.fence();
        assertThat(window.memory().toArray(JAVA_LONG))
            .isEqualTo(LongStream.range(0, size).map(i -> base + 10 * i + world.rank()).toArray());
        long[] diagonal = new long[size];
        for (int target = 0; target < size; target++) {
          window.get(Span.of(diagonal, target, 1), target, target);
        }
        window.fence();
        assertThat(diagonal).isEqualTo(LongStream.range(0, size).map(i -> base + 11 * i).toArray());
      }
    }
  }

  @Case
  static void withEveryBufferKind(Communicator world, Buffers buffers, Layout layout) {
    try (Window window = world.allocateWindow(INT, 40_000)) {
      int seed = 0;
      for (Storage storage : Storage.values()) {
        for (int count : new int[] {5, 30_001}) {
          Storage writable = storage.isWritable() ? storage : Storage.ARRAY;
          Region out = buffers.region(storage, INT, layout, count);
          Region in = buffers.region(writable, INT, layout, count);
          putAndGetBack(
              world, window, out, in, ++seed % 3 == 0 ? world.rank() : 1 - world.rank(), seed);
        }
      }
    }
  }

  @Case
  static void atEverySize(Communicator world, Buffers buffers) {
    List<Integer> counts = Sizes.sweepCounts(INT).stream().filter(n -> n < 70_000).toList();
    Slab data = buffers.slab(Storage.ARRAY, INT, 70_000);
    Slab results = buffers.slab(Storage.VERBENA_ARENA, INT, 70_000);
    for (int count : counts) {
      try (Window window = world.allocateWindow(INT, count + 5L)) {
        Region out = data.region(Layout.CONTIGUOUS, count);
        Region in = results.region(Layout.CONTIGUOUS, count);
        putAndGetBack(world, window, out, in, 1 - world.rank(), count);
      }
    }
  }

  @Case
  static void large(Communicator world, Buffers buffers, Storage.Main main) {
    int count = 2_000_001;
    try (Window window = world.allocateWindow(INT, count + 3L)) {
      Region out = buffers.region(main.storage, INT, Layout.CONTIGUOUS, count);
      Region in = buffers.region(main.storage, INT, Layout.CONTIGUOUS, count);
      putAndGetBack(world, window, out, in, 1 - world.rank(), 1);
    }
  }

  /** Both ranks target themselves, or each other, at a displacement of three ints. */
  private static void putAndGetBack(
      Communicator world, Window window, Region out, Region in, int target, int seed) {
    window.memory().fill((byte) 0);
    window.fence();
    window.put(out.fill(seed + target).span(), target, 3);
    window.fence();
    int bytes = (int) out.bytes();
    byte[] expected = new byte[(int) window.memory().byteSize()];
    System.arraycopy(Payload.bytes(seed + world.rank(), bytes), 0, expected, 12, bytes);
    expectMemory(window.memory(), expected);
    window.get(in.clear().span(), target, 3);
    window.fence();
    in.expect(seed + target);
  }

  @Case(ranks = 3)
  static void ranksDifferInCountAndType(Communicator world) {
    Datatype type = world.rank() == 1 ? INT.contiguous(3) : INT;
    try (Window window = world.allocateWindow(type, 2L * world.rank())) {
      assertThat(window.memory().byteSize()).isEqualTo(2L * world.rank() * type.extent());
      window.fence();
      window.put(Span.empty(), 0, 0);
      window.get(Span.empty(), 2, 4);
      window.put(Span.of(new int[] {9}), NULL_RANK, 0);
      if (world.rank() == 0) {
        window.put(Span.of(new int[] {7, 8}), 1, 1);
        window.put(Span.of(new int[] {7, 8}), 2, 1);
      }
      window.fence();
      int[][] expected = {{}, {0, 0, 0, 7, 8, 0}, {0, 7, 8, 0}};
      assertThat(window.memory().toArray(JAVA_INT)).isEqualTo(expected[world.rank()]);
    }
  }

  @Case(ranks = 3)
  static void thousandsOfAccessesToTwoWindowsInOneEpoch(Communicator world) {
    int count = 10_000;
    int right = (world.rank() + 1) % 3;
    try (Window source = world.allocateWindow(INT, count);
        Window sink = world.allocateWindow(INT, count)) {
      int[] values = IntStream.range(0, count).map(i -> 3 * i + right).toArray();
      int[] own = IntStream.range(0, count).map(i -> 3 * i + world.rank()).toArray();
      source.memory().copyFrom(MemorySegment.ofArray(own));
      source.fence();
      sink.fence();
      int[] fetched = new int[count];
      for (int i = 0; i < count; i++) {
        sink.put(Span.of(values, i, 1), right, i);
        source.get(Span.of(fetched, i, 1), right, i);
      }
      source.fence();
      assertThat(Arrays.mismatch(fetched, values)).isEqualTo(-1);
      sink.fence();
      assertThat(sink.memory().mismatch(MemorySegment.ofArray(own))).isEqualTo(-1);
    }
  }

  @Case
  static void accessOutsideTheWindowIsRefused(Communicator world) {
    int peer = 1 - world.rank();
    long count = 11 + 2L * peer;
    try (Window window = world.allocateWindow(INT, 11 + 2L * world.rank())) {
      window.fence();
      int[] values = {1, 2, 3};
      Span three = Span.of(values);
      for (long displacement : new long[] {count - 2, 77, -5, 1L << 62, Long.MAX_VALUE}) {
        expectFailure(
            world,
            ErrorKind.RANGE,
            "put",
            () -> window.put(three, peer, displacement),
            displacement);
        expectFailure(
            world,
            ErrorKind.RANGE,
            "get",
            () -> window.get(three, peer, displacement),
            displacement);
      }
      expectFailure(world, ErrorKind.RANK, "put", () -> window.put(three, 2, 0), 2);
      expectFailure(world, ErrorKind.RANK, "get", () -> window.get(three, ANY_SOURCE, 0));
      Span readOnly = Span.of(MemorySegment.ofArray(values).asReadOnly(), INT);
      expectFailure(
          world, ErrorKind.BUFFER, "get", () -> window.get(readOnly, peer, 0), "read-only");
      Span doubles = Span.of(new double[] {1});
      expectFailure(world, ErrorKind.TYPE, "put", () -> window.put(doubles, peer, 0), DOUBLE, INT);
      window.fence();
      assertThat(values).containsExactly(1, 2, 3);
      assertThat(window.memory().toArray(JAVA_INT)).containsOnly(0);
    }
    expectUsable(world);
  }

  @Case
  static void accessOutsideAnEpochIsRefused(Communicator world) {
    int peer = 1 - world.rank();
    Span one = Span.of(new int[] {1});
    Window window = world.allocateWindow(INT, 1);
    MemorySegment memory = window.memory();
    expectFailure(world, ErrorKind.EPOCH, "put", () -> window.put(one, peer, 0), "fence");
    expectFailure(world, ErrorKind.EPOCH, "get", () -> window.get(one, peer, 0), "fence");
    window.fence();
    assertThat(memory.get(JAVA_INT, 0)).isZero();
    window.close();
    expectFailure(world, ErrorKind.CLOSED, "put", () -> window.put(one, peer, 0));
    expectFailure(world, ErrorKind.CLOSED, "fence", () -> window.fence());
    assertThatThrownBy(() -> memory.get(JAVA_INT, 0)).isInstanceOf(IllegalStateException.class);
    expectFailure(
        world, ErrorKind.COUNT, "allocateWindow", () -> world.allocateWindow(INT, -3), -3);
    expectUsable(world);
  }
}
