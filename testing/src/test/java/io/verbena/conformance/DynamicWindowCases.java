package io.verbena.conformance;

import static io.verbena.Datatype.INT;
import static io.verbena.Datatype.LONG;
import static io.verbena.conformance.Checks.eventually;
import static io.verbena.conformance.Checks.expectRefusal;
import static io.verbena.conformance.Layout.CONTIGUOUS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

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
import java.util.List;
import java.util.stream.LongStream;

/** Attaching memory to a dynamic window, and detaching it. */
final class DynamicWindowCases {
  private DynamicWindowCases() {}

  private static long exchange(Communicator world, long mine) {
    return world.allReduceLong(mine, Op.BITWISE_XOR) ^ mine;
  }

  /** The origin may learn of the refusal only from the target, and so in the flush. */
  private static void expectOutside(Window window, int target, long displacement, Runnable access) {
    expectRefusal(
        ErrorKind.RANGE,
        () -> {
          access.run();
          window.flush(target);
        },
        displacement);
  }

  @Case
  static void manyAttachmentsOfEveryKind(Communicator world, Buffers buffers) {
    int peer = 1 - world.rank();
    Window window = world.createDynamicWindow();
    Epoch epoch = window.lockShared(peer);
    List<Region> regions = new ArrayList<>();
    for (Storage storage : Storage.WRITABLE) {
      if (storage != Storage.CONFINED_SEGMENT) {
        int seed = regions.size();
        int count = 1 + 700 * seed;
        Region own = buffers.region(storage, INT, CONTIGUOUS, count);
        regions.add(own);
        long mine = window.attach(own.span());
        if (own.span().isNative()) {
          assertThat(mine).isEqualTo(own.span().contiguousAddress());
        }
        Span data =
            buffers.region(Storage.Main.number(seed), INT, CONTIGUOUS, count).fill(seed).span();
        window.put(data, peer, exchange(world, mine));
      }
    }
    epoch.close();
    window.close();
    for (int seed = 0; seed < regions.size(); seed++) {
      regions.get(seed).expect(seed);
    }
  }

  /** An origin that remembers an attachment must notice that it has shrunk, gone or come back. */
  @Case
  static void detachedMemoryIsOutOfReachUntilAttachedAgain(
      Communicator world, Buffers buffers, Storage.Main main) {
    int peer = 1 - world.rank();
    Slab slab = buffers.slab(main.storage, LONG, 4);
    Window window = world.createDynamicWindow();
    Epoch epoch = window.lockShared(peer);
    Span one = Span.of(new long[] {1});
    long expected = 0;
    for (int count : new int[] {4, 2, 3}) {
      long mine = window.attach(slab.spans.of(LONG, count));
      long start = exchange(world, mine);
      long end = start + 8L * count;
      assertThat(window.fetchAndAdd(peer, start, 1)).isEqualTo(expected++);
      window.put(one, peer, end - 8);
      window.flush(peer);
      expectOutside(window, peer, end, () -> window.put(one, peer, end));
      world.barrier();
      window.detach(mine);
      world.barrier();
      expectOutside(window, peer, start, () -> window.put(one, peer, start));
      expectOutside(window, peer, start, () -> window.get(one, peer, start));
      expectOutside(window, peer, start, () -> window.fetchAndAdd(peer, start, 1));
      world.barrier();
    }
    epoch.close();
    window.close();
  }

  /** Allocators hand the same address out again, with other pages or another key behind it. */
  @Case
  static void freedMemoryIsReplacedByNew(Communicator world, SharedArena kind) {
    int peer = 1 - world.rank();
    Window window = world.createDynamicWindow();
    Epoch epoch = window.lockAll();
    for (int round = 0; round < 4; round++) {
      Arena arena = kind.open(world);
      MemorySegment memory = arena.allocateFrom(JAVA_BYTE, Payload.bytes(round, 200_000));
      long mine = window.attach(Span.of(memory));
      byte[] fetched = new byte[200_000];
      window.get(Span.of(fetched), peer, exchange(world, mine));
      window.flush(peer);
      Payload.expect(fetched, round, fetched.length);
      world.barrier();
      window.detach(mine);
      arena.close();
    }
    epoch.close();
    window.close();
  }

  /** Rank 0 goes on writing until it is refused. That is its mistake, but must not harm rank 1. */
  @Case
  static void nothingLandsAfterADetach(Communicator world, Buffers buffers, Storage.Main main) {
    int count = 5000;
    Parts parts = Parts.attached(world, buffers.slab(main.storage, LONG, count), count);
    Epoch epoch = parts.window.lockAll();
    Region own = parts.own(CONTIGUOUS, count);
    if (world.rank() == 0) {
      Span ones = Span.of(LongStream.range(0, count).map(_ -> 1).toArray());
      expectRefusal(
          ErrorKind.RANGE,
          () -> {
            while (true) {
              parts.window.put(ones, 1, parts.at(1, 0));
              parts.window.flush(1);
            }
          });
      own.clear();
    } else {
      eventually("the first put lands", () -> parts.load(0) == 1);
      parts.window.detach(parts.at(1, 0));
      own.clear();
    }
    epoch.close();
    parts.window.close();
    own.expectClear();
  }

  @Case
  static void anAccessMustLieWithinOneAttachment(Communicator world, SharedArena kind) {
    int peer = 1 - world.rank();
    Arena arena = kind.open(world);
    MemorySegment memory = arena.allocate(JAVA_LONG, 6);
    Window window = world.createDynamicWindow();
    long mine = window.attach(Span.of(memory, 8, LONG, 2));
    window.attach(Span.of(memory, 24, LONG, 2));
    long start = exchange(world, mine);
    Span two = Span.of(new long[] {1, 2});
    try (Epoch _ = window.lockShared(peer)) {
      for (long at :
          new long[] {
            start - 8, start + 8, start + 24, 0, -8, Long.MAX_VALUE - 7, Long.MIN_VALUE
          }) {
        expectOutside(window, peer, at, () -> window.put(two, peer, at));
        expectOutside(window, peer, at, () -> window.accumulate(two, peer, at, Op.SUM));
      }
      Datatype apart = LONG.vector(2, 1, 2);
      expectOutside(window, peer, start, () -> window.get(two, peer, start, apart, 1));
      window.put(two, peer, start + 16);
    }
    window.close();
    assertThat(memory.toArray(JAVA_LONG)).containsExactly(0, 0, 0, 1, 2, 0);
    arena.close();
  }

  /** The classic use: every rank appends nodes of its own to one list, by compare-and-swap. */
  @Case(ranks = 3)
  static void ranksBuildALinkedList(Communicator world, Buffers buffers) {
    Parts head = Backing.DYNAMIC.open(world, buffers, LONG, 1);
    Window window = head.window;
    List<Long> values = new ArrayList<>();
    try (Epoch _ = window.lockAll()) {
      long tail = head.at(0, 0) * 4;
      for (int i = 0; i < 4; i++) {
        // A node is a link and a value. A link is a displacement and a rank, or zero.
        long node =
            window.attach(Span.of(new long[] {0, 4L * world.rank() + i})) * 4 + world.rank();
        for (long next;
            (next = window.compareAndSwapLong((int) (tail & 3), tail >> 2, 0, node)) != 0; ) {
          tail = next;
        }
      }
      world.barrier();
      long[] node = {head.read(0, 0), 0};
      while (node[0] != 0) {
        window.get(Span.of(node), (int) (node[0] & 3), node[0] >> 2);
        window.flushAll();
        values.add(node[1]);
      }
    }
    assertThat(values)
        .containsExactlyInAnyOrderElementsOf(LongStream.range(0, 12).boxed().toList());
    window.close();
  }
}
