package io.verbena.conformance;

import static io.verbena.Communicator.ANY_TAG;
import static io.verbena.Communicator.NULL_RANK;
import static io.verbena.Datatype.BYTE;
import static io.verbena.Datatype.LONG;
import static io.verbena.conformance.Checks.expectFailure;
import static io.verbena.conformance.Checks.expectRefusal;
import static io.verbena.conformance.Checks.expectUsable;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.Message;
import io.verbena.MpiException;
import io.verbena.PersistentRequest;
import io.verbena.Request;
import io.verbena.SendMode;
import io.verbena.Span;
import io.verbena.Window;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;

/** Verbena's arenas, and what closing any arena does to operations on its memory. */
final class ArenaCases {
  enum Closeable {
    VERBENA,
    CONFINED,
    SHARED;

    @SuppressWarnings("MustBeClosedChecker") // When and how it closes is what the cases test.
    Arena open(Communicator world) {
      return switch (this) {
        case VERBENA -> world.openArena();
        case CONFINED -> Arena.ofConfined();
        case SHARED -> Arena.ofShared();
      };
    }
  }

  private ArenaCases() {}

  @Case(ranks = 1)
  static void memoryIsZeroedAlignedAndDistinctOnReuse(Communicator world) {
    Random random = new Random(1);
    MemorySegment zeros = MemorySegment.ofArray(new byte[1 << 22]);
    for (int round = 0; round < 10; round++) {
      try (Arena arena = world.openArena()) {
        for (int i = 0; i < 40; i++) {
          long bytes = random.nextInt(1 << random.nextInt(23));
          long alignment = 1L << random.nextInt(22);
          MemorySegment segment = arena.allocate(bytes, alignment);
          assertThat(segment.byteSize()).isEqualTo(bytes);
          assertThat(segment.address() % alignment).as("aligned to %d", alignment).isZero();
          assertThat(segment.mismatch(zeros.asSlice(0, bytes))).isEqualTo(-1);
          segment.fill((byte) -1);
        }
      }
    }
  }

  /** A peer that kept an old mapping would read the old bytes, or none. */
  @Case
  static void reusedMemoryCarriesItsNewData(Communicator world) {
    Random sizes = new Random(2);
    for (int round = 0; round < 40; round++) {
      try (Buffers buffers = new Buffers(world)) {
        int bytes = sizes.nextInt(round % 8 == 0 ? 8 << 20 : 500_000);
        Region region = buffers.region(Storage.VERBENA_ARENA, BYTE, Layout.CONTIGUOUS, bytes);
        Arrival.number(round).transfer(world, round % 2, region, round);
      }
    }
  }

  @Case(ranks = 1)
  static void anyThreadAllocatesAndCloses(Communicator world, Workers.Kind kind) {
    Arena arena = world.openArena();
    MemorySegment[] segments = new MemorySegment[2000];
    Workers.run(
        kind,
        4,
        number -> {
          for (int i = number; i < segments.length; i += 4) {
            segments[i] = arena.allocateFrom(JAVA_INT, i);
          }
        });
    for (int i = 0; i < segments.length; i++) {
      assertThat(segments[i].get(JAVA_INT, 0)).isEqualTo(i);
    }
    Workers.run(kind, 1, _ -> arena.close());
    assertThat(arena.scope().isAlive()).isFalse();
    assertThatThrownBy(() -> segments[0].get(JAVA_INT, 0))
        .isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> arena.allocate(8)).isInstanceOf(IllegalStateException.class);
  }

  @Case(ranks = 1)
  static void impossibleAllocationsAreRefused(Communicator world) {
    try (Arena arena = world.openArena()) {
      assertThatThrownBy(() -> arena.allocate(-1)).isInstanceOf(IllegalArgumentException.class);
      assertThatThrownBy(() -> arena.allocate(8, 3)).isInstanceOf(IllegalArgumentException.class);
      for (long bytes : new long[] {1L << 50, Long.MAX_VALUE}) {
        assertThatThrownBy(() -> arena.allocate(bytes))
            .isInstanceOfAny(OutOfMemoryError.class, MpiException.class)
            .hasMessageContaining(Long.toString(bytes));
      }
      assertThat(arena.allocate(JAVA_LONG).get(JAVA_LONG, 0)).isZero();
    }
  }

  @Case
  static void closingStopsAPostedReceive(Communicator world, Closeable kind, Start start) {
    Arena arena = kind.open(world);
    Span buffer = Span.of(arena.allocate(Sizes.LARGE));
    Request receive = start.of(world, calls -> calls.receive(buffer, 1 - world.rank(), ANY_TAG));
    expectRefusal(ErrorKind.BUFFER, arena::close, "receive");
    expectStopped(receive);
    world.barrier();
    expectUsable(world);
  }

  @Case
  static void closingStopsAnUnmatchedSend(Communicator world, Closeable kind, Start start) {
    Arena arena = kind.open(world);
    Span data = Span.of(arena.allocate(Sizes.LARGE));
    Request send = start.of(world, calls -> calls.send(data, 1 - world.rank(), 1));
    world.probe(1 - world.rank(), 1);
    world.barrier();
    expectRefusal(ErrorKind.BUFFER, arena::close, "send");
    expectStopped(send);
    world.barrier();
    expectUsable(world);
  }

  @Case
  static void closingStopsBothHalvesOfASendReceive(
      Communicator world, Closeable kind, Start start) {
    if (world.rank() == 0) {
      Arena arena = kind.open(world);
      Span data = Span.of(arena.allocate(Sizes.LARGE));
      Span buffer = Span.of(arena.allocate(Sizes.LARGE));
      Request both = start.of(world, calls -> calls.sendReceive(data, 1, 1, buffer, 1, ANY_TAG));
      expectRefusal(ErrorKind.BUFFER, arena::close, "sendReceive");
      expectStopped(both);
    }
    world.barrier();
    expectUsable(world);
  }

  /** Rank 1 joins late, and its message must go neither to freed memory nor to a later call. */
  @Case
  static void closingStopsACollective(Communicator world, Closeable kind) throws IOException {
    Signal closed = Signal.open(world);
    if (world.rank() == 0) {
      Arena arena = kind.open(world);
      Request broadcast = world.async().broadcast(Span.of(arena.allocate(JAVA_LONG), LONG), 1);
      expectRefusal(ErrorKind.BUFFER, arena::close, "broadcast");
      expectStopped(broadcast);
      closed.raise();
    } else {
      closed.await();
      world.broadcast(Span.of(new long[] {99}), 1);
    }
    expectUsable(world);
  }

  @Case
  static void closingFinishesAPut(Communicator world, Closeable kind) {
    try (Window window = world.allocateWindow(BYTE, Sizes.LARGE)) {
      window.fence();
      Arena arena = kind.open(world);
      MemorySegment data = arena.allocateFrom(JAVA_BYTE, Payload.bytes(1, Sizes.LARGE));
      window.put(Span.of(data), 1 - world.rank(), 0);
      allowBufferFailure(arena::close);
      allowBufferFailure(window::fence);
      Payload.expect(window.memory().toArray(JAVA_BYTE), 1, Sizes.LARGE);
    }
  }

  /**
   * The JDK frees an arena's first allocation and its later ones at different points of a close.
   * They are small here, so that freeing one too soon spoils its data and unmaps nothing.
   */
  @Case(flags = "--eager-limit 1")
  static void closingFreesNothingThatASendStillNeeds(Communicator world, Closeable kind)
      throws InterruptedException {
    byte[] expected = Payload.bytes(1, 512);
    for (int earlier = 0; earlier < 3; earlier++) {
      if (world.rank() == 0) {
        Arena arena = kind.open(world);
        for (int i = 0; i < earlier; i++) {
          world.send(Span.of(arena.allocate(8)), NULL_RANK, 0);
        }
        world.async().send(Span.of(arena.allocateFrom(JAVA_BYTE, expected)), 1, 1);
        world.barrier();
        allowBufferFailure(arena::close);
      } else {
        Message claimed = world.matchedProbe(0, 1);
        world.barrier();
        Thread.sleep(20);
        byte[] buffer = new byte[expected.length];
        claimed.receive(Span.of(buffer));
        Payload.expect(buffer, 1, buffer.length);
      }
    }
  }

  private static void expectStopped(Request request) {
    try {
      assertThat(request.await().isCancelled()).isTrue();
    } catch (MpiException failure) {
      assertThat(failure.kind()).isEqualTo(ErrorKind.BUFFER);
    }
  }

  /** The message is matched, so it must arrive whole, whether or not the close was in time. */
  @Case
  static void closingInMidTransferFinishesItFirst(
      Communicator world, Buffers buffers, Closeable kind, Storage.Main other) {
    int bytes = 8 << 20;
    Region kept = buffers.region(other.storage, BYTE, Layout.CONTIGUOUS, bytes);
    for (int sender = 0; sender < 2; sender++) {
      if (world.rank() == 0) {
        Arena arena = kind.open(world);
        Span span = Span.of(arena.allocateFrom(JAVA_BYTE, Payload.bytes(1, bytes)));
        Request request =
            sender == 0
                ? world.async().send(span, 1, 1)
                : world.matchedProbe(1, 1).receiveAsync(span);
        world.receive(Span.empty(), 1, 2);
        allowBufferFailure(arena::close);
        try (Arena next = kind.open(world)) {
          MemorySegment reused = next.allocate(bytes);
          allowBufferFailure(request::await);
          world.barrier();
          assertThat(reused.mismatch(MemorySegment.ofArray(new byte[bytes]))).isEqualTo(-1);
        }
      } else {
        Request request =
            sender == 0
                ? world.matchedProbe(0, 1).receiveAsync(kept.span())
                : world.async().send(kept.fill(1).span(), 0, 1);
        world.send(Span.empty(), 0, 2);
        assertThat(request.await().isCancelled()).isFalse();
        kept.expect(1);
        world.barrier();
      }
    }
  }

  private static void allowBufferFailure(Runnable call) {
    try {
      call.run();
    } catch (MpiException failure) {
      assertThat(failure.kind()).isEqualTo(ErrorKind.BUFFER);
    }
  }

  @Case
  static void closingEndsAnotherThreadsBlockingReceive(Communicator world) {
    for (Closeable kind : List.of(Closeable.VERBENA, Closeable.SHARED)) {
      Arena arena = kind.open(world);
      Span buffer = Span.of(arena.allocate(Sizes.LARGE));
      int self = world.rank();
      // Its send half shows that the thread is inside the call, and not parked at the door.
      FutureTask<Void> receive =
          new FutureTask<>(
              () -> world.sendReceive(Span.empty(), self, 1, buffer, 1 - self, ANY_TAG), null);
      Thread waiter = Workers.Kind.PLATFORM.start(receive);
      world.receive(Span.empty(), self, 1);
      Workers.awaitParked(waiter);
      expectRefusal(ErrorKind.BUFFER, arena::close, "sendReceive");
      assertThatThrownBy(receive::get).hasCauseInstanceOf(MpiException.class);
      world.barrier();
      expectUsable(world);
    }
  }

  @Case
  static void closingAfterCompletionIsQuiet(Communicator world, Closeable kind) {
    int peer = 1 - world.rank();
    PersistentRequest exchange;
    try (Arena arena = kind.open(world)) {
      Span buffer = Span.of(arena.allocate(300_000));
      exchange = world.persistent().sendReceiveReplace(buffer, peer, 1, peer, 1);
      exchange.start();
      exchange.await();
      world.send(buffer, peer, 2, SendMode.BUFFERED);
    }
    expectFailure(world, ErrorKind.BUFFER, "sendReceiveReplace", () -> exchange.start(), "closed");
    byte[] received = Payload.bytes(1, 300_000);
    world.receive(Span.of(received), peer, ANY_TAG);
    assertThat(Arrays.mismatch(received, new byte[300_000])).isEqualTo(-1);
    expectUsable(world);
  }
}
