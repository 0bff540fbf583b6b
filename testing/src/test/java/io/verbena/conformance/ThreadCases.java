package io.verbena.conformance;

import static io.verbena.Communicator.ANY_SOURCE;
import static io.verbena.Communicator.ANY_TAG;
import static io.verbena.Datatype.LONG;
import static io.verbena.conformance.Checks.expectStatus;
import static io.verbena.conformance.Checks.expectUsable;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.Op;
import io.verbena.Request;
import io.verbena.SendMode;
import io.verbena.Span;
import io.verbena.Status;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;

/** Any thread may call at any time. */
final class ThreadCases {
  private ThreadCases() {}

  @Case
  static void threadsSendAndReceiveAtOnce(Communicator world, Workers.Kind kind) {
    int peer = 1 - world.rank();
    Workers.run(
        kind,
        6,
        number -> {
          int tag = number / 2;
          Random sizes = new Random(tag);
          byte[] buffer = new byte[200_000];
          for (int i = 0; i < Effort.rounds(600); i++) {
            int length = sizes.nextInt(i % 20 == 0 ? buffer.length : 100);
            Form form = Cycle.pick(Form.values(), i);
            if (number % 2 == 0) {
              SendMode mode = i % 7 == 0 ? SendMode.SYNCHRONOUS : SendMode.STANDARD;
              form.send(world, Span.of(Payload.bytes(i + tag, length)), peer, tag, mode);
            } else {
              expectStatus(form.receive(world, Span.of(buffer), peer, tag), peer, tag, length);
              Payload.expect(buffer, i + tag, length);
            }
          }
        });
  }

  /** All are blocked before any is answered, so none may hold on to its carrier. */
  @Case
  static void thousandsOfVirtualThreadsWaitTogether(Communicator world) {
    int threads = Effort.rounds(3000);
    if (world.rank() == 0) {
      Workers.run(
          Workers.Kind.VIRTUAL,
          threads,
          tag -> {
            int[] answer = new int[1];
            world.sendReceive(Span.of(new int[] {tag}), 1, tag, Span.of(answer), 1, tag);
            assertThat(answer[0]).isEqualTo(~tag);
          });
      return;
    }
    int[] questions = new int[threads];
    Workers.run(
        Workers.Kind.VIRTUAL, threads, tag -> world.receive(Span.of(questions, tag, 1), 0, tag));
    Workers.run(
        Workers.Kind.VIRTUAL,
        threads,
        tag -> world.send(Span.of(new int[] {~questions[tag]}), 0, tag, SendMode.SYNCHRONOUS));
  }

  @Case(ranks = 1)
  static void threadsOfOneRankTalk(Communicator world, Workers.Kind kind) {
    Workers.run(
        kind,
        2,
        number -> {
          for (int turn = 0; turn < 500; turn++) {
            int length = turn % 25 == 0 ? 200_000 : 16;
            if (turn % 2 == number) {
              world.send(Span.of(Payload.bytes(turn, length)), 0, turn, SendMode.SYNCHRONOUS);
            } else {
              byte[] buffer = new byte[length];
              world.receive(Span.of(buffer), 0, turn);
              Payload.expect(buffer, turn, length);
            }
          }
        });
  }

  @Case(ranks = 3)
  static void collectivesRunBesideMessages(Communicator world) {
    int right = (world.rank() + 1) % 3;
    int left = (world.rank() + 2) % 3;
    Workers.run(
        Workers.Kind.PLATFORM,
        2,
        number -> {
          for (int i = 0; i < 500; i++) {
            if (number == 0) {
              assertThat(world.allReduceLong(i + (long) world.rank(), Op.SUM))
                  .isEqualTo(3L * i + 3);
            } else {
              int[] value = {3 * i + world.rank()};
              world.sendReceiveReplace(Span.of(value), right, 0, ANY_SOURCE, ANY_TAG);
              assertThat(value[0]).isEqualTo(3 * i + left);
            }
          }
        });
  }

  /** A busy caller keeps the engine, and others must still get their turn. */
  @Case
  static void newThreadsInterruptABusyCaller(Communicator world) {
    int peer = 1 - world.rank();
    CompletableFuture<Void> visitors =
        CompletableFuture.runAsync(
            () -> {
              for (int i = 0; i < 100; i++) {
                int[] value = {2 * i + peer};
                Workers.run(
                    Cycle.pick(Workers.Kind.values(), i),
                    1,
                    _ -> world.sendReceiveReplace(Span.of(value), peer, 1, peer, 1));
                assertThat(value[0]).isEqualTo(2 * i + world.rank());
              }
            },
            Workers.Kind.PLATFORM::start);
    for (long i = 0; world.allReduceLong(visitors.isDone() ? 1 : 0, Op.MIN) == 0; i++) {
      long[] value = {2 * i + peer};
      world.sendReceiveReplace(Span.of(value), peer, 0, peer, 0);
      assertThat(value[0]).isEqualTo(2 * i + world.rank());
    }
    visitors.join();
  }

  @Case
  static void anotherThreadWaitsForARequest(
      Communicator world, Buffers buffers, Workers.Kind kind) {
    int peer = 1 - world.rank();
    for (Storage storage : List.of(Storage.ARRAY, Storage.SHARED_SEGMENT)) {
      for (Layout layout : List.of(Layout.CONTIGUOUS, Layout.STRIDED)) {
        for (int bytes : Sizes.FEW) {
          Region in = buffers.region(storage, LONG, layout, bytes / 8);
          Region out = buffers.region(storage, LONG, layout, bytes / 8).fill(bytes + peer);
          Request[] requests = {
            world.async().receive(in.span(), peer, 0), world.async().send(out.span(), peer, 0)
          };
          Workers.run(kind, 2, number -> requests[number].await());
          in.expect(bytes + world.rank());
        }
      }
    }
  }

  @Case(ranks = 1)
  static void severalThreadsWaitForOneRequest(Communicator world, Workers.Kind kind) {
    Request receive = world.async().receive(Span.empty(), 0, 1);
    Workers.run(
        kind,
        4,
        number -> {
          if (number == 0) {
            Thread.sleep(20);
            world.send(Span.empty(), 0, 1);
          } else {
            receive.await();
            assertThat(receive.isDone()).isTrue();
          }
        });
    expectStatus(receive.status(), 0, 1, 0);
  }

  @Case(ranks = 1)
  static void cancelWakesAWaitingThread(Communicator world, Workers.Kind kind) throws Exception {
    Request receive = world.async().receive(Span.empty(), 0, 1);
    FutureTask<Status> wait = new FutureTask<>(receive::await);
    Workers.awaitParked(kind.start(wait));
    receive.cancel();
    assertThat(wait.get().isCancelled()).isTrue();
  }

  enum Wait {
    RECEIVE,
    PROBE,
    REQUEST,
    SEND,
    BARRIER;

    void block(Communicator world) {
      switch (this) {
        case RECEIVE -> world.receive(Span.empty(), 1, 0);
        case PROBE -> world.matchedProbe(1, 0).receive(Span.empty());
        case REQUEST -> Request.waitAny(world.async().receive(Span.empty(), 1, 0));
        case SEND -> world.send(Span.empty(), 1, 0, SendMode.SYNCHRONOUS);
        case BARRIER -> world.barrier();
      }
    }

    void release(Communicator world) {
      switch (this) {
        case RECEIVE, PROBE, REQUEST -> world.send(Span.empty(), 0, 0);
        case SEND -> world.receive(Span.empty(), 0, 0);
        case BARRIER -> world.barrier();
      }
    }
  }

  @Case
  static void longWaiterParksAndOutlastsAnInterrupt(
      Communicator world, Workers.Kind kind, Wait wait) throws Exception {
    Signal parked = Signal.open(world);
    if (world.rank() == 1) {
      parked.await();
      wait.release(world);
      return;
    }
    FutureTask<Boolean> interrupted =
        new FutureTask<>(
            () -> {
              wait.block(world);
              return Thread.interrupted();
            });
    Thread waiter = kind.start(interrupted);
    Workers.awaitParked(waiter);
    waiter.interrupt();
    Thread.sleep(5);
    Workers.awaitParked(waiter);
    assertThat(interrupted.isDone()).isFalse();
    parked.raise();
    assertThat(interrupted.get()).isTrue();
  }

  /** An interrupt closes any NIO channel that the thread then touches, unless the library cares. */
  @Case(ranks = 3)
  static void interruptedThreadCommunicates(Communicator world, Workers.Kind kind) {
    Workers.run(
        kind,
        1,
        _ -> {
          Thread.currentThread().interrupt();
          expectUsable(world);
          try (Arena arena = world.openArena()) {
            MemorySegment memory = arena.allocate(Sizes.LARGE).fill((byte) world.rank());
            world.broadcast(Span.of(memory), 2);
            assertThat(memory.get(JAVA_BYTE, Sizes.LARGE - 1)).isEqualTo((byte) 2);
          }
          assertThat(Thread.interrupted()).isTrue();
        });
    expectUsable(world);
  }
}
