package io.verbena.conformance;

import static io.verbena.Datatype.BYTE;
import static io.verbena.Datatype.INT;
import static io.verbena.Datatype.LONG;
import static io.verbena.conformance.Checks.expectRefusal;
import static io.verbena.conformance.Layout.CONTIGUOUS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.Assertion;
import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Epoch;
import io.verbena.ErrorKind;
import io.verbena.Op;
import io.verbena.Span;
import io.verbena.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Making windows of each flavor, what they tell of themselves, and closing them. */
final class WindowCases {
  private WindowCases() {}

  /** Puts, gets and swaps the elements of the next rank, and closes the window. */
  private static void expectReachable(
      Communicator world, Buffers buffers, Parts parts, Datatype element, int count) {
    Window window = parts.window;
    Region own = parts.own(CONTIGUOUS, count).clear();
    Region out = buffers.region(Storage.ARRAY, element, CONTIGUOUS, count);
    Region in = buffers.region(Storage.ARRAY, element, CONTIGUOUS, count);
    window.fence();
    int target = (world.rank() + 1) % world.size();
    window.put(out.fill(target).span(), target, parts.at(target, 0));
    window.fence();
    own.expect(world.rank());
    window.get(in.span(), target, parts.at(target, 0));
    window.fence();
    in.expect(target);
    window.getAccumulate(
        out.fill(target + 9).span(), in.clear().span(), target, parts.at(target, 0), Op.REPLACE);
    window.fence();
    in.expect(target);
    own.expect(world.rank() + 9);
    window.get(in.clear().span(), target, parts.at(target, 0));
    window.close();
    in.expect(target + 9);
  }

  @Case
  static void createdOverEveryKindOfMemory(Communicator world, Buffers buffers) {
    for (Storage storage : Effort.sample(Storage.WRITABLE)) {
      if (storage != Storage.CONFINED_SEGMENT) {
        Parts parts = Parts.created(world, buffers.slab(storage, INT, 5001), 5001);
        assertThat(parts.window.flavor()).isEqualTo(Window.Flavor.CREATED);
        expectReachable(world, buffers, parts, INT, 5001);
      }
    }
  }

  @Case
  static void overArraysOfEveryElement(Communicator world, Buffers buffers) {
    for (Datatype element : Buffers.ELEMENTS) {
      Slab slab = buffers.slab(Storage.ARRAY, element, 301);
      expectReachable(world, buffers, Parts.created(world, slab, 301), element, 301);
      expectReachable(world, buffers, Parts.attached(world, slab, 301), element, 301);
    }
  }

  @Case(ranks = 3)
  static void createdOverAnotherKindOnEachRank(Communicator world, Buffers buffers) {
    Slab slab = buffers.slab(Storage.Main.number(world.rank()), LONG, 20_000);
    expectReachable(world, buffers, Parts.created(world, slab, 20_000), LONG, 20_000);
  }

  @Case(ranks = 3)
  static void partsDifferInSizeAndUnit(Communicator world, Window.Flavor flavor) {
    if (flavor == Window.Flavor.SHARED && !Parts.isOneHost(world)) {
      return;
    }
    int rank = world.rank();
    Datatype type = rank == 1 ? INT.contiguous(3) : INT;
    int[] array = new int[new int[] {0, 6, 4}[rank]];
    Window window =
        switch (flavor) {
          case ALLOCATED -> world.allocateWindow(type, 2L * rank);
          case SHARED -> world.allocateSharedWindow(type, 2L * rank);
          case CREATED -> world.createWindow(Span.of(array), type.extent());
          case DYNAMIC -> world.createDynamicWindow();
        };
    assertThat(window.flavor()).isEqualTo(flavor);
    boolean dynamic = flavor == Window.Flavor.DYNAMIC;
    assertThat(IntStream.range(0, 3).mapToLong(window::bytes).toArray())
        .isEqualTo(dynamic ? new long[3] : new long[] {0, 24, 16});
    assertThat(IntStream.range(0, 3).mapToLong(window::displacementUnit).toArray())
        .isEqualTo(dynamic ? new long[] {1, 1, 1} : new long[] {4, 12, 4});
    if (flavor == Window.Flavor.CREATED || dynamic) {
      assertThat(window.memory().byteSize()).isZero();
    }
    if (!dynamic) {
      window.fence();
      window.put(Span.empty(), 0, 0);
      window.get(Span.empty(), 2, 4);
      window.accumulate(Span.of(new int[0]), 0, 0, Op.SUM);
      if (rank == 0) {
        window.put(Span.of(new int[] {7, 8}), 1, 1);
        window.put(Span.of(new int[] {7, 8}), 2, 2);
      }
      window.fence();
      int[][] expected = {{}, {0, 0, 0, 7, 8, 0}, {0, 0, 7, 8}};
      assertThat(flavor == Window.Flavor.CREATED ? array : window.memory().toArray(JAVA_INT))
          .isEqualTo(expected[rank]);
    }
    window.close();
  }

  @Case(ranks = {1, 2})
  static void everyPartMayBeEmpty(Communicator world) {
    for (Window window :
        List.of(
            world.allocateWindow(LONG, 0),
            Parts.isOneHost(world)
                ? world.allocateSharedWindow(LONG, 0)
                : world.createDynamicWindow(),
            world.createWindow(Span.empty()),
            world.createWindow(Span.of(MemorySegment.NULL)))) {
      assertThat(window.memory().byteSize()).isZero();
      for (Synchronisation synchronisation : Synchronisation.values()) {
        synchronisation.run(world, window, target -> window.put(Span.empty(), target, 0));
      }
      window.close();
    }
  }

  /** With a unit of one byte, an access may start and end inside the elements of an array. */
  @Case
  static void bytesReachAnyPartOfAnArray(Communicator world) {
    for (int bytes : new int[] {13, 20_013, 400_013}) {
      putBytesIntoLongs(world, bytes);
    }
  }

  private static void putBytesIntoLongs(Communicator world, int bytes) {
    long[] array = new long[bytes / 8 + 3];
    Window window = world.createWindow(Span.of(array), 1);
    byte[] data = Payload.bytes(1, bytes);
    byte[] fetched = new byte[bytes - 4];
    Synchronisation.FENCE.run(world, window, target -> window.put(Span.of(data), target, 5));
    Synchronisation.FENCE.run(world, window, target -> window.get(Span.of(fetched), target, 7));
    window.close();
    byte[] expected = new byte[8 * array.length];
    System.arraycopy(data, 0, expected, 5, data.length);
    assertThat(MemorySegment.ofArray(array).toArray(JAVA_BYTE)).isEqualTo(expected);
    assertThat(fetched).isEqualTo(Arrays.copyOfRange(data, 2, bytes - 2));
  }

  @Case
  static void memoryOffTheHeapIsItsOwnPart(Communicator world, SharedArena kind) {
    Arena arena = kind.open(world);
    MemorySegment memory = arena.allocate(JAVA_LONG, 9);
    Window window = world.createWindow(Span.of(memory, 16, LONG, 5));
    assertThat(window.memory().address()).isEqualTo(memory.address() + 16);
    assertThat(window.memoryOf(world.rank()).byteSize()).isEqualTo(40);
    window.memory().set(JAVA_LONG, 8, 70 + world.rank());
    Synchronisation.meet(world, window);
    MemorySegment other = window.memoryOf(1 - world.rank());
    if (other.byteSize() != 0) {
      assertThat(other.toArray(JAVA_LONG)).containsExactly(0, 71 - world.rank(), 0, 0, 0);
    }
    window.close();
    assertThat(memory.get(JAVA_LONG, 24)).isEqualTo(70 + world.rank());
    arena.close();
  }

  @Case(ranks = {1, 4})
  static void sharedPartsAdjoinAndTakeLoadsAndStores(Communicator world) {
    if (!Parts.isOneHost(world)) {
      return;
    }
    int size = world.size();
    int[] lengths = {3, 0, 5001, 1};
    Window window = world.allocateSharedWindow(BYTE, lengths[world.rank()]);
    long next = window.memoryOf(0).address();
    for (int rank = 0; rank < size; rank++) {
      MemorySegment part = window.memoryOf(rank);
      assertThat(part.byteSize()).isEqualTo(lengths[rank]);
      if (lengths[rank] > 0) {
        assertThat(part.address()).isEqualTo(next);
      }
      next += lengths[rank];
    }
    int right = (world.rank() + 1) % size;
    Epoch epoch = window.lockAll(Assertion.NO_CHECK);
    window.memoryOf(right).copyFrom(MemorySegment.ofArray(Payload.bytes(right, lengths[right])));
    Synchronisation.meet(world, window);
    for (int rank = 0; rank < size; rank++) {
      byte[] fetched = new byte[lengths[rank]];
      window.get(Span.of(fetched), rank, 0);
      window.flush(rank);
      Payload.expect(fetched, rank, lengths[rank]);
      Payload.expect(window.memoryOf(rank).toArray(JAVA_BYTE), rank, lengths[rank]);
    }
    epoch.close();
    MemorySegment first = window.memoryOf(0);
    window.close();
    assertThatThrownBy(() -> first.get(JAVA_BYTE, 0)).isInstanceOf(IllegalStateException.class);
  }

  /** Another rank's part is mapped here, but is no memory of this rank's that it could offer. */
  @Case
  static void sharedPartsAreBuffersLikeAnyOther(Communicator world) {
    if (!Parts.isOneHost(world)) {
      return;
    }
    int bytes = 300_000;
    int peer = 1 - world.rank();
    Window shared = world.allocateSharedWindow(BYTE, 2L * bytes);
    shared.memory().copyFrom(MemorySegment.ofArray(Payload.bytes(world.rank(), bytes)));
    Synchronisation.meet(world, shared);
    Span front = Span.of(shared.memoryOf(peer).asSlice(0, bytes));
    MemorySegment back = shared.memoryOf(peer).asSlice(bytes);
    world.sendReceive(front, peer, 0, Span.of(back), peer, 0);
    Payload.expect(back.toArray(JAVA_BYTE), world.rank(), bytes);
    Window over = world.createWindow(Span.of(back.fill((byte) 0)));
    Synchronisation.FENCE.run(world, over, target -> over.put(front, target, 0));
    over.close();
    Payload.expect(back.toArray(JAVA_BYTE), world.rank(), bytes);
    shared.close();
  }

  @Case(ranks = 3)
  static void manyAtOnceAndClosedInAnyOrder(Communicator world, Buffers buffers) {
    int right = (world.rank() + 1) % 3;
    List<Parts> open = new ArrayList<>();
    List<Epoch> epochs = new ArrayList<>();
    for (int number = 0; number < 18; number++) {
      Parts parts = Cycle.pick(Backing.values(), number).open(world, buffers, LONG, 1);
      open.add(parts);
      epochs.add(parts.window.lockExclusive(right));
      parts.write(right, 0, 100L * number + right);
    }
    epochs.forEach(Epoch::close);
    world.barrier();
    for (int turn = 0; turn < open.size(); turn++) {
      int number = turn * 7 % open.size();
      assertThat(open.get(number).load(0)).isEqualTo(100L * number + world.rank());
      open.get(number).window.close();
    }
  }

  /**
   * Ranks are numbered backwards, and the two groups make different numbers of windows before all
   * make one together.
   */
  @Case(ranks = 4)
  static void onACommunicatorOfSomeRanks(Communicator world, Buffers buffers, Backing backing) {
    Communicator group =
        Objects.requireNonNull(world.split(world.rank() == 1 ? 0 : 1, -world.rank()));
    Parts parts = backing.open(group, buffers, LONG, 2);
    long rounds = 0;
    for (Synchronisation each : Synchronisation.values()) {
      each.run(
          group,
          parts.window,
          target -> {
            parts.write(target, 0, 10L * target + group.rank());
            parts.window.accumulate(Span.of(new long[] {1}), target, parts.at(target, 1), Op.SUM);
          });
      int origin = (group.rank() + group.size() - 1) % group.size();
      assertThat(parts.load(0)).isEqualTo(10L * group.rank() + origin);
      assertThat(parts.load(1)).isEqualTo(++rounds);
    }
    if (group.size() > 1) {
      expectReachable(group, buffers, backing.open(group, buffers, LONG, 9000), LONG, 9000);
    }
    Parts all = backing.open(world, buffers, LONG, 9000);
    group.close();
    expectReachable(world, buffers, all, LONG, 9000);
    // A window outlives its communicator.
    parts.window.fence();
    expectRefusal(ErrorKind.RANK, () -> parts.window.fetchAndAdd(3, 0, 1), 3);
    parts.window.close();
  }

  /** Memory, locks and counts of a closed window must not show in one that takes its place. */
  @Case
  static void aNewWindowStartsClean(Communicator world, Buffers buffers) {
    for (int round = 0; round < 12; round++) {
      Backing backing = round % 4 == 3 ? Backing.SHARED : Backing.ALLOCATED;
      Parts parts = backing.open(world, buffers, LONG, 1 + round % 2 * 3000);
      Synchronisation.number(round)
          .run(
              world,
              parts.window,
              target ->
                  assertThat(parts.window.fetchAndAdd(target, parts.at(target, 0), 5)).isZero());
      assertThat(LongStream.of(parts.window.memory().toArray(JAVA_LONG)).sum()).isEqualTo(5);
      parts.window.memory().fill((byte) 1);
      parts.window.close();
    }
  }

  /** Rank 1 closes at once, and must go on serving until rank 0 has done. */
  @Case
  static void closingWaitsForTheOthers(Communicator world, Buffers buffers, Backing backing) {
    Parts parts = backing.open(world, buffers, LONG, 1);
    if (world.rank() == 0) {
      Contention.dawdle();
      try (Epoch _ = parts.window.lockExclusive(1)) {
        parts.write(1, 0, 41);
        parts.window.flush(1);
        assertThat(parts.read(1, 0)).isEqualTo(41);
      }
    }
    parts.window.close();
    if (world.rank() == 0) {
      parts.window.close();
    }
  }

  @Case
  static void twoWindowsMayShareMemory(Communicator world, Buffers buffers, Storage.Main main) {
    Slab slab = buffers.slab(main.storage, LONG, 2);
    Parts first = Parts.created(world, slab, 2);
    Parts second = Parts.created(world, slab, 2);
    Synchronisation.FENCE.run(world, first.window, target -> first.write(target, 1, 8));
    first.window.close();
    Synchronisation.SHARED_LOCK.run(
        world, second.window, target -> assertThat(second.read(target, 1)).isEqualTo(8));
    second.window.close();
  }
}
