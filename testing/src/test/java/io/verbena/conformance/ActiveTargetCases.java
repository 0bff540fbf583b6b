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
import java.util.List;
import java.util.stream.IntStream;

/** Epochs in which the target takes part: between fences, and from a start and a post. */
final class ActiveTargetCases {
  private ActiveTargetCases() {}

  @Case
  static void everyKindOfEpochFollowsEveryOther(Communicator world, Buffers buffers) {
    Parts parts = Backing.ALLOCATED.open(world, buffers, LONG, 1);
    Span one = Span.of(new long[] {1});
    long expected = 0;
    for (Synchronisation first : Synchronisation.values()) {
      for (Synchronisation second : Synchronisation.values()) {
        for (Synchronisation each : List.of(first, second)) {
          each.run(
              world, parts.window, to -> parts.window.accumulate(one, to, parts.at(to, 0), Op.SUM));
          assertThat(parts.load(0)).as("%s, then %s", first, second).isEqualTo(++expected);
        }
      }
    }
    parts.window.close();
  }

  /** A fence opens an epoch only if an access follows it. */
  @Case
  static void otherEpochsMayFollowAPlainFence(Communicator world, Synchronisation next) {
    Window window = world.allocateWindow(LONG, 1);
    window.fence();
    window.fetchAndAdd(1 - world.rank(), 0, 1);
    window.fence();
    next.run(world, window, target -> assertThat(window.fetchAndAdd(target, 0, 1)).isEqualTo(1));
    assertThat(window.memory().get(JAVA_LONG, 0)).isEqualTo(2);
    window.close();
  }

  /** Rank 1 is late to open each epoch, and rank 0 late to access in it. */
  @Case
  static void accessesStayWithinTheTargetsEpoch(
      Communicator world, Buffers buffers, Backing backing) {
    Parts parts = backing.open(world, buffers, LONG, 2);
    for (Synchronisation each : List.of(Synchronisation.FENCE, Synchronisation.START_AND_POST)) {
      if (world.rank() == 1) {
        Contention.dawdle();
      }
      parts.store(0, -1);
      parts.store(1, -1);
      each.run(
          world,
          parts.window,
          target -> {
            parts.write(target, 0, 5);
            if (world.rank() == 0) {
              Contention.dawdle();
            }
            parts.write(target, 1, 6);
          });
      assertThat(new long[] {parts.load(0), parts.load(1)}).as("%s", each).containsExactly(5, 6);
    }
    parts.window.close();
  }

  /** A third rank's get comes by another link than the put, and must not overtake it. */
  @Case(ranks = 3)
  static void aFenceOrdersTheAccessesOfDifferentRanks(
      Communicator world, Buffers buffers, Backing backing) {
    int count = 30_000;
    Parts parts = backing.open(world, buffers, LONG, count);
    int right = (world.rank() + 1) % 3;
    int left = (world.rank() + 2) % 3;
    long[] data = new long[count];
    long[] last = new long[1];
    parts.window.fence();
    for (int round = 1; round <= 3; round++) {
      data[count - 1] = round;
      parts.window.put(Span.of(data), right, parts.at(right, 0));
      parts.window.fence();
      parts.window.get(Span.of(last), left, parts.at(left, count - 1));
      parts.window.fence();
      assertThat(last).containsExactly(round);
    }
    parts.window.close();
  }

  @Case(ranks = {1, 4})
  static void allPostToAll(Communicator world, Buffers buffers, Backing backing) {
    int[] all = IntStream.range(0, world.size()).toArray();
    Parts parts = backing.open(world, buffers, LONG, all.length);
    for (long round = 1; round <= 3; round++) {
      try (Epoch _ = parts.window.post(all);
          Epoch _ = parts.window.start(all)) {
        for (int target : all) {
          parts.write(target, world.rank(), round * (world.rank() + 1));
        }
      }
      for (int origin : all) {
        assertThat(parts.load(origin)).isEqualTo(round * (origin + 1));
      }
    }
    parts.window.close();
  }

  /** Rank 2 posts early, and rank 0 must not take that for the post of rank 1. */
  @Case(ranks = 3)
  static void aPostCountsOnlyForItsOwnStart(Communicator world, Buffers buffers) {
    Parts parts = Backing.ALLOCATED.open(world, buffers, LONG, 1);
    for (int round = 1; round <= 2; round++) {
      if (world.rank() == 0) {
        for (int target = 1; target <= 2; target++) {
          try (Epoch _ = parts.window.start(target)) {
            parts.write(target, 0, round);
          }
        }
      } else {
        if (world.rank() == 1) {
          Contention.dawdle();
        }
        parts.store(0, -1);
        parts.window.post(0).close();
        assertThat(parts.load(0)).isEqualTo(round);
      }
    }
    parts.window.close();
  }

  @Case(ranks = 3)
  static void anExposureEndsWithItsLastOrigin(Communicator world, Buffers buffers) {
    Parts parts = Backing.ARRAY.open(world, buffers, LONG, 1);
    if (world.rank() == 0) {
      Epoch.Exposure exposure = parts.window.post(2, 1);
      assertThat(exposure.tryClose()).isFalse();
      world.barrier();
      world.receive(Span.empty(), 1, 0);
      assertThat(exposure.tryClose()).isFalse();
      world.send(Span.empty(), 2, 0);
      eventually("the exposure ends", exposure::tryClose);
      assertThat(parts.load(0)).isEqualTo(9);
      assertThat(exposure.tryClose()).isTrue();
      exposure.close();
    } else if (world.rank() == 1) {
      world.barrier();
      parts.window.start(0).close();
      world.send(Span.empty(), 0, 0);
    } else {
      world.barrier();
      try (Epoch _ = parts.window.start(0)) {
        world.receive(Span.empty(), 0, 0);
        parts.write(0, 0, 9);
      }
    }
    parts.window.close();
  }

  @Case
  static void groupsMayBeEmptyAndAreNotKept(Communicator world, Buffers buffers) {
    Parts parts = Backing.ALLOCATED.open(world, buffers, LONG, 1);
    parts.window.start().close();
    assertThat(parts.window.post().tryClose()).isTrue();
    int[] group = {1 - world.rank()};
    try (Epoch _ = parts.window.post(group);
        Epoch _ = parts.window.start(group)) {
      group[0] = world.rank();
      parts.write(1 - world.rank(), 0, 3);
    }
    assertThat(parts.load(0)).isEqualTo(3);
    parts.window.close();
  }

  /** MPI requires it: an access epoch ends while the target waits for something else. */
  @Case
  static void completingNeedsNoWaitAtTheTarget(Communicator world, Buffers buffers) {
    int count = 100_000;
    Parts parts = Backing.ARRAY.open(world, buffers, LONG, count);
    Region own = parts.own(CONTIGUOUS, count).clear();
    Span data = buffers.region(Storage.ARRAY, LONG, CONTIGUOUS, count).fill(1).span();
    int peer = 1 - world.rank();
    try (Epoch _ = parts.window.post(peer)) {
      try (Epoch _ = parts.window.start(peer)) {
        parts.window.put(data, peer, 0);
      }
      world.barrier();
    }
    own.expect(1);
    parts.window.close();
  }
}
