package io.verbena.conformance;

import static io.verbena.Datatype.LONG;
import static io.verbena.conformance.Checks.eventually;
import static io.verbena.conformance.Layout.CONTIGUOUS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.Epoch;
import io.verbena.Op;
import io.verbena.Span;
import io.verbena.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Several threads of a rank that use windows at once. */
final class WindowThreadCases {
  private static final int THREADS = 3;
  private static final int ROUNDS = Math.max(4, Effort.rounds(15));

  private WindowThreadCases() {}

  @Case
  static void threadsShareAnEpoch(Communicator world, Buffers buffers, Workers.Kind kind) {
    for (Backing backing : List.of(Backing.ALLOCATED, Backing.ARRAY, Backing.DYNAMIC)) {
      Parts parts = backing.open(world, buffers, LONG, 1 + 2 * THREADS);
      Epoch epoch = parts.window.lockAll();
      Workers.run(
          kind,
          THREADS,
          number -> {
            int slot = 1 + THREADS * world.rank() + number;
            for (int round = 0; round < ROUNDS; round++) {
              int target = (round + number) % 2;
              parts.window.fetchAndAdd(0, parts.at(0, 0), 1);
              parts.write(target, slot, round);
              parts.window.flushAll();
              assertThat(parts.read(target, slot)).isEqualTo(round);
            }
          });
      world.barrier();
      assertThat(parts.read(0, 0)).isEqualTo(2L * THREADS * ROUNDS);
      Workers.run(kind, 2, _ -> epoch.close());
      parts.window.close();
    }
  }

  @Case(ranks = THREADS)
  static void eachThreadLocksAnotherTarget(Communicator world, Buffers buffers, Workers.Kind kind) {
    Parts parts = Backing.ALLOCATED.open(world, buffers, LONG, 1);
    Workers.run(
        kind,
        THREADS,
        target -> {
          for (int round = 0; round < ROUNDS; round++) {
            try (Epoch _ = parts.window.lockExclusive(target)) {
              parts.write(target, 0, parts.read(target, 0) + 1);
            }
          }
        });
    Synchronisation.meet(world, parts.window);
    assertThat(parts.load(0)).isEqualTo((long) THREADS * ROUNDS);
    parts.window.close();
  }

  /** A fence is a collective of its window, so it has no order with those of anything else. */
  @Case
  static void fencesRunBesideOtherCollectives(
      Communicator world, Buffers buffers, Workers.Kind kind) {
    List<Parts> windows =
        List.of(
            Backing.ALLOCATED.open(world, buffers, LONG, 1),
            Backing.ARRAY.open(world, buffers, LONG, 1));
    Workers.run(
        kind,
        THREADS,
        number -> {
          if (number == world.rank()) {
            Contention.dawdle();
          }
          for (long round = 1; round <= ROUNDS; round++) {
            long value = 100L * number + round;
            if (number == windows.size()) {
              assertThat(world.allReduceLong(value, Op.SUM)).isEqualTo(2 * value);
            } else {
              Parts parts = windows.get(number);
              Synchronisation.FENCE.run(world, parts.window, to -> parts.write(to, 0, value));
              assertThat(parts.load(0)).isEqualTo(value);
            }
          }
        });
    windows.forEach(parts -> parts.window.close());
  }

  /** Rank 1 gives up its lock only after rank 0's other thread has reached it. */
  @Case
  static void aThreadThatWaitsForALockBlocksNoOther(
      Communicator world, Buffers buffers, Workers.Kind kind) throws InterruptedException {
    Parts parts = Backing.ALLOCATED.open(world, buffers, LONG, 1);
    Window window = parts.window;
    if (world.rank() == 1) {
      try (Epoch _ = window.lockExclusive(0)) {
        world.barrier();
        eventually("the other thread's put lands", () -> parts.load(0) == 1);
        parts.write(0, 0, 2);
      }
    } else {
      world.barrier();
      AtomicLong found = new AtomicLong();
      Thread waiter =
          kind.start(
              () -> {
                try (Epoch _ = window.lockShared(0)) {
                  found.set(parts.read(0, 0));
                }
              });
      Workers.awaitParked(waiter);
      try (Epoch _ = window.lockExclusive(1)) {
        parts.write(1, 0, 1);
      }
      waiter.join();
      assertThat(found).hasValue(2);
    }
    window.close();
  }

  /**
   * One thread's long put keeps its unlock waiting, while another locks, gets into confined memory
   * and is slow to unlock. The first one's epoch began as the rank's only one, and ends as one of
   * two.
   */
  @Case
  static void anUnlockSparesTheResultsOfOtherThreads(Communicator world, Buffers buffers) {
    int count = 1 << 19;
    Parts parts = Backing.ARRAY.open(world, buffers, LONG, count);
    Window window = parts.window;
    parts.store(0, 42);
    Span data = Span.of(new long[count - 1]);
    world.barrier();
    for (int round = 0; round < Effort.rounds(8) && world.rank() == 0; round++) {
      Epoch first = window.lockShared(1);
      window.put(data, 1, 1);
      CompletableFuture<Void> unlocked = CompletableFuture.runAsync(first::close);
      LockSupport.parkNanos(50_000L * (round + 1));
      try (Arena arena = Arena.ofConfined()) {
        MemorySegment result = arena.allocate(JAVA_LONG);
        try (Epoch _ = window.lockShared(0)) {
          window.get(Span.of(result, LONG), 0, 0);
          eventually("the other thread has unlocked", unlocked::isDone);
        }
        assertThat(result.get(JAVA_LONG, 0)).isEqualTo(42);
      }
      unlocked.join();
    }
    window.close();
  }

  /** The flush of another thread cannot touch confined memory, and must not lose the data. */
  @Case
  static void aConfinedPutSurvivesAnotherThreadsFlush(
      Communicator world, Buffers buffers, Backing backing) {
    int count = 40_000;
    Parts parts = backing.open(world, buffers, LONG, count);
    Region own = parts.own(CONTIGUOUS, count).clear();
    Region buffer = buffers.region(Storage.CONFINED_SEGMENT, LONG, CONTIGUOUS, count).fill(1);
    Synchronisation.SHARED_LOCK.run(
        world,
        parts.window,
        target -> {
          parts.window.put(buffer.span(), target, parts.at(target, 0));
          Workers.run(Workers.Kind.PLATFORM, 1, _ -> parts.window.flush(target));
          parts.window.get(buffer.clear().span(), target, parts.at(target, 0));
          Workers.run(Workers.Kind.PLATFORM, 1, _ -> parts.window.flush(target));
          parts.window.flush(target);
          buffer.expect(1);
        });
    own.expect(1);
    parts.window.close();
  }
}
