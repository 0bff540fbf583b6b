package io.verbena.conformance;

import static io.verbena.Datatype.LONG;
import static io.verbena.conformance.Checks.expectFailure;
import static io.verbena.conformance.Checks.expectUsable;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.Communicator;
import io.verbena.Epoch;
import io.verbena.ErrorKind;
import io.verbena.Op;
import io.verbena.Span;
import io.verbena.Window;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.Stream;

/** Calls outside an epoch, and epochs out of turn, are refused and leave the window usable. */
final class BadEpochCases {
  private static final ErrorKind EPOCH = ErrorKind.EPOCH;

  private BadEpochCases() {}

  private static void expectNoAccess(
      Communicator world, Window window, int target, Object... values) {
    for (AccessCall call : AccessCall.values()) {
      call.expectRefused(world, window, target, 0, EPOCH, values);
    }
  }

  private static void expectNoFlush(Communicator world, Window window) {
    expectFailure(world, EPOCH, "flush", () -> window.flush(1));
    expectFailure(world, EPOCH, "flushLocal", () -> window.flushLocal(1));
    expectFailure(world, EPOCH, "flushAll", () -> window.flushAll());
    expectFailure(world, EPOCH, "flushLocalAll", () -> window.flushLocalAll());
  }

  private static void expectUntouchedAndClose(Communicator world, Window window) {
    Synchronisation.EXCLUSIVE_LOCK.run(
        world, window, target -> assertThat(window.fetchAndAdd(target, 0, 1)).isZero());
    window.close();
  }

  @Case
  static void beforeAndAfterAnEpoch(Communicator world, Synchronisation synchronisation) {
    int peer = 1 - world.rank();
    Window window = world.allocateWindow(LONG, 1);
    AccessCall.PUT.expectRefused(world, window, peer, 0, EPOCH, "fence");
    synchronisation.run(
        world, window, to -> window.accumulate(Span.of(new long[1]), to, 0, Op.SUM));
    expectNoAccess(world, window, peer);
    AccessCall.GET.expectRefused(world, window, world.rank(), 0, EPOCH);
    expectNoFlush(world, window);
    expectUntouchedAndClose(world, window);
  }

  @Case
  static void aTargetThatTheEpochDoesNotCover(Communicator world) {
    int self = world.rank();
    int peer = 1 - self;
    Window window = world.allocateWindow(LONG, 1);
    try (Epoch _ = window.lockShared(self)) {
      expectNoAccess(world, window, peer, "rank " + peer);
      expectFailure(world, EPOCH, "flush", () -> window.flush(peer), "rank " + peer);
      window.lockShared(peer).close();
      expectNoAccess(world, window, peer, "rank " + peer);
    }
    world.barrier();
    try (Epoch _ = window.post(peer)) {
      AccessCall.PUT.expectRefused(world, window, peer, 0, EPOCH);
      try (Epoch _ = window.start(peer)) {
        expectNoAccess(world, window, self);
      }
    }
    expectUntouchedAndClose(world, window);
  }

  @Case
  static void flushesAndRequestsNeedALock(Communicator world) {
    Window window = world.allocateWindow(LONG, 1);
    for (Synchronisation each : List.of(Synchronisation.FENCE, Synchronisation.START_AND_POST)) {
      each.run(
          world,
          window,
          target -> {
            expectNoFlush(world, window);
            Stream.of(AccessCall.values())
                .filter(AccessCall::givesRequest)
                .forEach(call -> call.expectRefused(world, window, target, 0, EPOCH, "lock"));
          });
    }
    expectUntouchedAndClose(world, window);
  }

  @Case
  static void anEpochWithinAnother(Communicator world, Synchronisation outer) {
    Window window = world.allocateWindow(LONG, 1);
    outer.run(
        world,
        window,
        target -> {
          window.fetchAndAdd(target, 0, 0);
          expectFailure(world, EPOCH, "lockShared", () -> window.lockShared(target));
          expectFailure(world, EPOCH, "lockExclusive", () -> window.lockExclusive(target));
          expectFailure(world, EPOCH, "lockAll", () -> window.lockAll());
          expectFailure(world, EPOCH, "start", () -> window.start(target));
          if (outer != Synchronisation.FENCE) {
            expectFailure(world, EPOCH, "fence", () -> window.fence());
            expectFailure(world, EPOCH, "close", () -> window.close());
          }
          if (outer == Synchronisation.FENCE || outer == Synchronisation.START_AND_POST) {
            expectFailure(world, EPOCH, "post", () -> window.post(target));
          }
          assertThat(window.fetchAndAdd(target, 0, 0)).isZero();
        });
    expectUntouchedAndClose(world, window);
  }

  @Case
  static void anOpenExposureBarsFencesAndClosing(Communicator world) {
    Window window = world.allocateWindow(LONG, 1);
    try (Epoch _ = window.post()) {
      expectFailure(world, EPOCH, "fence", () -> window.fence(), "post");
      expectFailure(world, EPOCH, "close", () -> window.close(), "post");
    }
    expectUntouchedAndClose(world, window);
  }

  @Case
  static void groupsAndLocksOfWrongRanks(Communicator world) {
    Window window = world.allocateWindow(LONG, 1);
    window.fence();
    ErrorKind kind = ErrorKind.RANK;
    expectFailure(world, kind, "lockShared", () -> window.lockShared(2), 2);
    expectFailure(world, kind, "lockExclusive", () -> window.lockExclusive(-7), -7);
    expectFailure(world, kind, "start", () -> window.start(0, 5), 5);
    expectFailure(world, kind, "start", () -> window.start(1, 0, 1), 1);
    expectFailure(world, kind, "post", () -> window.post(1, -7), -7);
    expectFailure(world, kind, "post", () -> window.post(0, 0), 0);
    assertThat(window.fetchAndAdd(1 - world.rank(), 0, 0)).as("the fence's epoch goes on").isZero();
    window.fence();
    expectUntouchedAndClose(world, window);
  }

  @Case
  static void aClosedWindow(Communicator world) {
    Window window = world.allocateWindow(LONG, 1);
    MemorySegment memory = window.memory();
    window.fence();
    window.fetchAndAdd(1 - world.rank(), 0, 1);
    window.close();
    ErrorKind kind = ErrorKind.CLOSED;
    for (AccessCall call : AccessCall.values()) {
      call.expectRefused(world, window, 1 - world.rank(), 0, kind);
    }
    expectFailure(world, kind, "fence", () -> window.fence());
    expectFailure(world, kind, "lockShared", () -> window.lockShared(0));
    expectFailure(world, kind, "lockAll", () -> window.lockAll());
    expectFailure(world, kind, "start", () -> window.start(0));
    expectFailure(world, kind, "post", () -> window.post(0));
    expectFailure(world, kind, "flush", () -> window.flush(0));
    expectFailure(world, kind, "sync", () -> window.sync());
    expectFailure(world, kind, "memoryOf", () -> window.memoryOf(0));
    assertThatThrownBy(() -> memory.get(JAVA_LONG, 0)).isInstanceOf(IllegalStateException.class);
    expectUsable(world);
  }
}
