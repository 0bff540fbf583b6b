package io.verbena.conformance;

import static io.verbena.Communicator.NULL_RANK;
import static io.verbena.Datatype.BYTE;
import static io.verbena.Datatype.INT;
import static io.verbena.Datatype.LONG;
import static io.verbena.conformance.Layout.CONTIGUOUS;
import static io.verbena.conformance.Layout.STRIDED;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.Op;
import io.verbena.Span;
import io.verbena.Window;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Puts and gets of contiguous data at the target. */
final class PutAndGetCases {
  private PutAndGetCases() {}

  /** Every rank puts to the one so many places on, and gets the same back. */
  private static void putAndGetBack(
      Communicator world, Parts parts, Region out, Region in, int count, int places, int turn) {
    Window window = parts.window;
    Region own = parts.own(CONTIGUOUS, count).clear();
    Synchronisation.number(turn)
        .run(
            world,
            window,
            places,
            target -> window.put(out.fill(turn + target).span(), target, parts.at(target, 0)));
    own.expect(turn + world.rank());
    Synchronisation.number(turn)
        .run(
            world,
            window,
            places,
            target -> window.get(in.clear().span(), target, parts.at(target, 0)));
    in.expect(turn + (world.rank() + places) % world.size());
  }

  @Case(ranks = {1, 4})
  static void everyRankReachesEveryRank(Communicator world, Buffers buffers, Backing backing) {
    int size = world.size();
    Parts parts = backing.open(world, buffers, LONG, size);
    parts.window.fence();
    for (long base = 0; base < 300; base += 100) {
      for (int target = 0; target < size; target++) {
        parts.write(target, world.rank(), base + 10L * world.rank() + target);
      }
      parts.window.fence();
      long[] diagonal = new long[size];
      for (int other = 0; other < size; other++) {
        assertThat(parts.load(other)).isEqualTo(base + 10L * other + world.rank());
        parts.window.get(Span.of(diagonal, other, 1), other, parts.at(other, other));
      }
      parts.window.fence();
      for (int other = 0; other < size; other++) {
        assertThat(diagonal[other]).isEqualTo(base + 11L * other);
      }
    }
    parts.window.close();
  }

  @Case
  static void withEveryKindOfBuffer(Communicator world, Buffers buffers, Backing backing) {
    Parts parts = backing.open(world, buffers, INT, 9001);
    int turn = backing.name().length();
    for (Storage storage : Effort.sample(List.of(Storage.values()))) {
      Storage writable = storage.isWritable() ? storage : Storage.ARRAY;
      for (int count : new int[] {5, 9001}) {
        Layout layout = ++turn % 5 == 0 ? STRIDED : CONTIGUOUS;
        Region out = buffers.region(storage, INT, layout, count);
        Region in = buffers.region(writable, INT, layout, count);
        putAndGetBack(world, parts, out, in, count, turn % 7 == 0 ? 0 : 1, turn);
      }
    }
    parts.window.close();
  }

  /** The sizes lie side by side, so that a byte too many or too few shows in a neighbour. */
  @Case
  static void atEverySize(Communicator world, Buffers buffers, Storage.Main main) {
    List<Integer> sizes =
        Effort.sample(Sizes.SWEEP.stream().filter(size -> size <= (64 << 10) + 1).toList());
    int total = sizes.stream().mapToInt(size -> size).sum();
    int peer = 1 - world.rank();
    Region out = buffers.region(main.storage, BYTE, CONTIGUOUS, total).fill(peer);
    Region in = buffers.region(main.storage, BYTE, CONTIGUOUS, total);
    for (Backing backing : List.of(Backing.ALLOCATED, Backing.ARRAY)) {
      Parts parts = backing.open(world, buffers, BYTE, total);
      Region own = parts.own(CONTIGUOUS, total).clear();
      in.clear();
      for (boolean puts : new boolean[] {true, false}) {
        parts.window.fence();
        int end = total;
        for (int size : sizes) {
          end -= size;
          if (puts) {
            parts.window.put(slice(out.span(), end, size), peer, parts.at(peer, end));
          } else {
            parts.window.get(slice(in.span(), end, size), peer, parts.at(peer, end));
          }
        }
      }
      parts.window.fence();
      own.expect(world.rank());
      in.expect(peer);
      parts.window.close();
    }
  }

  private static Span slice(Span bytes, int offset, int length) {
    return bytes.storage() instanceof byte[] array
        ? Span.of(array, Slab.GUARD_BYTES + offset, length)
        : Span.of(bytes.nativeSegment(), Slab.GUARD_BYTES + (long) offset, BYTE, length);
  }

  @Case
  static void megabytesInBothDirectionsAtOnce(
      Communicator world, Buffers buffers, Backing backing) {
    int count = (3 << 20) / Long.BYTES + 1;
    Parts parts = backing.open(world, buffers, LONG, count);
    int turn = backing.name().length();
    Region out = buffers.region(Storage.Main.number(turn + world.rank()), LONG, CONTIGUOUS, count);
    putAndGetBack(world, parts, out, out, count, 1, turn);
    if (backing == Backing.ARRAY) {
      putAndGetBack(world, parts, out, out, count, 0, turn);
    }
    parts.window.close();
  }

  /** More than any queue holds. The two windows' accesses share the links. */
  @Case
  static void thousandsInOneEpoch(Communicator world, Buffers buffers, Storage.Main main) {
    int count = Effort.rounds(1500);
    int peer = 1 - world.rank();
    Parts source = Parts.created(world, buffers.slab(main.storage, BYTE, 4 * count), 4 * count);
    Parts sink = Backing.ALLOCATED.open(world, buffers, BYTE, 4 * count);
    source.own(CONTIGUOUS, 4 * count).fill(world.rank());
    Region own = sink.own(CONTIGUOUS, 4 * count).clear();
    Region out = buffers.region(main.storage, BYTE, CONTIGUOUS, 4 * count).fill(peer + 2);
    Region in = buffers.region(main.storage, BYTE, CONTIGUOUS, 4 * count);
    source.window.fence();
    sink.window.fence();
    for (int offset = 0; offset < 4 * count; offset += 4) {
      sink.window.put(slice(out.span(), offset, 4), peer, sink.at(peer, offset));
      source.window.get(slice(in.span(), offset, 4), peer, source.at(peer, offset));
    }
    source.window.fence();
    in.expect(peer);
    sink.window.fence();
    own.expect(world.rank() + 2);
    source.window.close();
    sink.window.close();
  }

  /** A window's memory is a buffer like any other, also for accesses to the same window. */
  @Case
  static void fromOnePartOfAWindowToAnother(Communicator world, Buffers buffers, Backing backing) {
    int bytes = 40_000;
    Parts parts = backing.open(world, buffers, BYTE, 3 * bytes);
    MemorySegment memory = parts.memory();
    memory.copyFrom(MemorySegment.ofArray(Payload.bytes(world.rank(), bytes)));
    Synchronisation.ALL_LOCKS.run(
        world,
        parts.window,
        target -> {
          parts.window.put(Span.of(memory, 0, BYTE, bytes), target, parts.at(target, bytes));
          parts.window.get(Span.of(memory, 2L * bytes, BYTE, bytes), target, parts.at(target, 0));
        });
    Payload.expect(memory.asSlice(bytes).toArray(JAVA_BYTE), 1 - world.rank(), bytes);
    Payload.expect(memory.asSlice(2L * bytes).toArray(JAVA_BYTE), 1 - world.rank(), bytes);
    parts.window.close();
  }

  @Case
  static void nullRankTakesAndGivesNothing(Communicator world, Synchronisation synchronisation) {
    Window window = world.allocateWindow(LONG, 1);
    long[] result = {77};
    Span one = Span.of(new long[] {1});
    synchronisation.run(
        world,
        window,
        _ -> {
          window.put(one, NULL_RANK, 1000);
          window.put(one, NULL_RANK, 1000, LONG, 1);
          window.get(Span.of(result), NULL_RANK, 1000);
          window.accumulate(one, NULL_RANK, 0, Op.SUM);
          window.getAccumulate(one, Span.of(result), NULL_RANK, 0, Op.SUM);
          window.fetchAndOp(one, Span.of(result), NULL_RANK, 0, Op.SUM);
          window.compareAndSwap(Span.of(new long[1]), one, Span.of(result), NULL_RANK, 0);
          window.fetchAndAdd(NULL_RANK, 0, 1);
          window.compareAndSwapLong(NULL_RANK, 0, 0, 1);
        });
    assertThat(result).containsExactly(77);
    assertThat(window.memory().get(JAVA_LONG, 0)).isZero();
    window.close();
  }
}
