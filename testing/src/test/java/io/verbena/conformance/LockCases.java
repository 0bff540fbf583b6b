package io.verbena.conformance;

import static io.verbena.Communicator.NULL_RANK;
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
import java.io.IOException;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Locks and flushes: epochs in which the target takes no part. */
final class LockCases {
  /** A lock that is held, and one that must wait for it. */
  enum Conflict {
    WRITER_AND_WRITER(Synchronisation.EXCLUSIVE_LOCK, Synchronisation.EXCLUSIVE_LOCK),
    WRITER_AND_READER(Synchronisation.EXCLUSIVE_LOCK, Synchronisation.SHARED_LOCK),
    WRITER_AND_ALL(Synchronisation.EXCLUSIVE_LOCK, Synchronisation.ALL_LOCKS),
    READER_AND_WRITER(Synchronisation.SHARED_LOCK, Synchronisation.EXCLUSIVE_LOCK),
    ALL_AND_WRITER(Synchronisation.ALL_LOCKS, Synchronisation.EXCLUSIVE_LOCK);

    final Synchronisation held;
    final Synchronisation wanted;

    Conflict(Synchronisation held, Synchronisation wanted) {
      this.held = held;
      this.wanted = wanted;
    }
  }

  private LockCases() {}

  /** Rank 0 holds and rank 1 asks. The lock is at either of them, or at a third. */
  @Case(ranks = 3)
  static void aConflictingLockWaits(Communicator world, Buffers buffers, Conflict conflict) {
    Parts parts = Backing.ALLOCATED.open(world, buffers, LONG, 1);
    for (int target = 0; target < 3; target++) {
      if (world.rank() == 0) {
        try (Epoch _ = conflict.held.lock(parts.window, target)) {
          world.send(Span.empty(), 1, 0);
          Contention.dawdle();
          parts.write(target, 0, 7);
        }
      } else if (world.rank() == 1) {
        world.receive(Span.empty(), 0, 0);
        try (Epoch _ = conflict.wanted.lock(parts.window, target)) {
          assertThat(parts.read(target, 0)).isEqualTo(7);
        }
      }
      world.barrier();
    }
    parts.window.close();
  }

  /** The owner uses loads and stores. A reader that came between two puts would see them differ. */
  @Case(ranks = 3)
  static void writersExcludeEveryone(Communicator world, Buffers buffers, Backing backing) {
    Parts parts = backing.open(world, buffers, LONG, 2);
    Window window = parts.window;
    long added =
        Contention.repeat(
            world,
            round -> {
              try (Epoch _ = window.lockExclusive(0)) {
                if (world.rank() == 0) {
                  parts.store(0, parts.load(0) + 1);
                  parts.store(1, parts.load(0));
                } else {
                  long next = parts.read(0, 0) + 1;
                  parts.write(0, 0, next);
                  window.flush(0);
                  parts.write(0, 1, next);
                }
              }
              if (round % 3 == 0) {
                try (Epoch _ = window.lockShared(0)) {
                  assertThat(parts.read(0, 0)).isEqualTo(parts.read(0, 1));
                }
              }
            });
    try (Epoch _ = window.lockShared(0)) {
      assertThat(parts.read(0, 1)).isEqualTo(added);
    }
    window.close();
  }

  @Case(ranks = 3)
  static void locksThatDoNotConflictAreHeldTogether(Communicator world, Buffers buffers) {
    Parts parts = Backing.ALLOCATED.open(world, buffers, LONG, 3);
    try (Epoch _ = world.rank() == 2 ? parts.window.lockAll() : parts.window.lockShared(0)) {
      world.barrier();
      parts.write(0, world.rank(), world.rank() + 1);
      parts.window.flush(0);
      world.barrier();
      assertThat(parts.read(0, (world.rank() + 1) % 3)).isEqualTo((world.rank() + 1) % 3 + 1);
    }
    Window other = world.allocateWindow(LONG, 1);
    try (Epoch _ = parts.window.lockExclusive((world.rank() + 1) % 3);
        Epoch _ = other.lockExclusive((world.rank() + 2) % 3)) {
      world.barrier();
    }
    other.close();
    parts.window.close();
  }

  /**
   * Two readers take turns so that one always holds the lock, unless a waiting writer stops them.
   */
  @Case(ranks = 3)
  static void readersDoNotStarveAWriter(Communicator world, Buffers buffers) {
    Parts parts = Backing.ALLOCATED.open(world, buffers, LONG, 1);
    if (world.rank() == 0) {
      world.receive(Span.empty(), 1, 0);
      world.receive(Span.empty(), 2, 0);
      try (Epoch _ = parts.window.lockExclusive(1)) {
        parts.write(1, 0, 1);
      }
    } else {
      long written = 0;
      for (int round = 0; written == 0; round++) {
        try (Epoch _ = parts.window.lockShared(1)) {
          if (round == 0) {
            world.send(Span.empty(), 0, 0);
          }
          written = parts.read(1, 0);
          LockSupport.parkNanos(world.rank() * 1_700_000L);
        }
      }
    }
    parts.window.close();
  }

  /** Two ranks that each got some of all locks could wait for each other, behind the writers. */
  @Case(ranks = 4)
  static void lockAllNeverDeadlocksWithWriters(Communicator world, Buffers buffers) {
    Parts parts = Backing.ALLOCATED.open(world, buffers, LONG, 1);
    long[] written = {0};
    Contention.repeat(
        world,
        round -> {
          int target = (world.rank() + round) % 2;
          try (Epoch _ =
              world.rank() < 2 ? parts.window.lockAll() : parts.window.lockExclusive(target)) {
            long found = parts.read(target, 0);
            if (world.rank() >= 2) {
              parts.write(target, 0, found + 1);
              written[0]++;
            }
          }
        });
    assertThat(world.allReduceLong(parts.load(0) - written[0], Op.SUM)).isZero();
    parts.window.close();
  }

  @Case(ranks = 3)
  static void locksOnSeveralTargetsEndInAnyOrder(Communicator world, Buffers buffers) {
    Parts parts = Backing.NATIVE.open(world, buffers, LONG, 1);
    if (world.rank() == 0) {
      Epoch first = parts.window.lockExclusive(1);
      Epoch second = parts.window.lockShared(2);
      parts.write(1, 0, 11);
      first.close();
      Epoch again = parts.window.lockShared(1);
      // A second close must not end the epoch that came after it.
      first.close();
      parts.write(2, 0, parts.read(1, 0) + 11);
      second.close();
      again.close();
    }
    Synchronisation.meet(world, parts.window);
    assertThat(parts.load(0)).isEqualTo(11L * world.rank());
    parts.window.close();
  }

  @Case
  static void nullRankCanBeLockedAndFlushed(Communicator world) {
    Window window = world.allocateWindow(LONG, 1);
    try (Epoch _ = window.lockExclusive(NULL_RANK)) {
      window.put(Span.of(new long[] {1}), NULL_RANK, 0);
      window.flush(NULL_RANK);
      window.flushLocal(NULL_RANK);
      world.barrier();
    }
    assertThat(window.memory().get(JAVA_LONG, 0)).isZero();
    window.close();
  }

  /** The word goes by way of a third rank, so no order within a link can stand in for the flush. */
  @Case(ranks = 3)
  static void aFlushPutsTheDataInPlace(Communicator world, Buffers buffers, Backing backing) {
    Parts parts = backing.open(world, buffers, LONG, 40_000);
    Window window = parts.window;
    Epoch epoch = window.lockAll();
    for (int turn = 0; turn < 4; turn++) {
      int count = turn % 2 == 0 ? 1 : 40_000;
      Region own = parts.own(CONTIGUOUS, count).clear();
      Synchronisation.meet(world, window);
      if (world.rank() == 0) {
        Span data =
            buffers.region(Storage.Main.number(turn), LONG, CONTIGUOUS, count).fill(turn).span();
        if (turn < 2) {
          window.put(data, 2, parts.at(2, 0));
          window.flush(2);
        } else {
          window.accumulate(data, 2, parts.at(2, 0), Op.REPLACE);
          window.flushAll();
        }
        world.send(Span.empty(), 1, 0);
      } else if (world.rank() == 1) {
        world.receive(Span.empty(), 0, 0);
        world.send(Span.empty(), 2, 0);
      } else {
        world.receive(Span.empty(), 1, 0);
        window.sync();
        own.expect(turn);
      }
    }
    epoch.close();
    window.close();
  }

  @Case
  static void aLocalFlushFreesTheBuffers(Communicator world, Buffers buffers, Storage.Main main) {
    int peer = 1 - world.rank();
    int turn = 0;
    for (Backing backing : List.of(Backing.ALLOCATED, Backing.ARRAY, Backing.NATIVE)) {
      Parts parts = backing.open(world, buffers, LONG, 50_000);
      Window window = parts.window;
      Epoch epoch = window.lockShared(peer);
      for (int count : new int[] {1, 50_000}) {
        Runnable flush = ++turn % 3 == 0 ? window::flushLocalAll : () -> window.flushLocal(peer);
        Region buffer = buffers.region(main.storage, LONG, CONTIGUOUS, count).fill(turn);
        window.put(buffer.span(), peer, parts.at(peer, 0));
        flush.run();
        buffer.clear();
        window.flush(peer);
        window.get(buffer.span(), peer, parts.at(peer, 0));
        flush.run();
        buffer.expect(turn);
      }
      epoch.close();
      window.close();
    }
  }

  /** Rank 1 makes no call from before the first access until it sees the last in its own memory. */
  @Case
  static void everythingFinishesWhileTheTargetComputes(
      Communicator world, Buffers buffers, Backing backing) throws IOException {
    int count = 40_000;
    Parts parts = backing.open(world, buffers, LONG, 1 + count);
    Window window = parts.window;
    Signal away = Signal.open(world);
    if (world.rank() == 1) {
      away.raise();
      eventually("the origin's last put lands", () -> parts.load(0) == 1);
    } else {
      Region data = buffers.region(Storage.ARRAY, LONG, CONTIGUOUS, count).fill(1);
      Region fetched = buffers.region(Storage.CONFINED_SEGMENT, LONG, CONTIGUOUS, count);
      long at = parts.at(1, 1);
      away.await();
      try (Epoch _ = window.lockExclusive(1)) {
        assertThat(window.fetchAndAdd(1, at, 2)).isZero();
        assertThat(window.compareAndSwapLong(1, at, 2, 3)).isEqualTo(2);
        window.put(data.span(), 1, at);
      }
      try (Epoch _ = window.lockAll()) {
        window.async().get(fetched.span(), 1, at, LONG.contiguous(count), 1).await();
        fetched.expect(1);
        window.getAccumulate(data.fill(2).span(), fetched.clear().span(), 1, at, Op.REPLACE);
        window.flush(1);
        fetched.expect(1);
      }
      try (Epoch _ = window.lockShared(1)) {
        parts.write(1, 0, 1);
      }
    }
    window.close();
  }

  /** Neither rank flushes or makes any other call, so only background progress moves the puts. */
  @Case
  static void accessesAdvanceWhileTheOriginComputes(
      Communicator world, Buffers buffers, Backing backing) {
    Parts parts = backing.open(world, buffers, LONG, 2);
    int peer = 1 - world.rank();
    try (Epoch _ = parts.window.lockAll()) {
      world.barrier();
      parts.write(peer, 0, 4);
      parts.window.accumulate(Span.of(new long[] {5}), peer, parts.at(peer, 1), Op.SUM);
      eventually("the peer's accesses land", () -> parts.load(0) == 4 && parts.load(1) == 5);
    }
    parts.window.close();
  }
}
