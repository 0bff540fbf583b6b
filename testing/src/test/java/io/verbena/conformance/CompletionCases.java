package io.verbena.conformance;

import static io.verbena.Communicator.ANY_SOURCE;
import static io.verbena.Communicator.NULL_RANK;
import static io.verbena.conformance.Checks.eventually;
import static io.verbena.conformance.Checks.expectFailure;
import static io.verbena.conformance.Checks.expectStatus;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Request;
import io.verbena.Span;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Waiting and testing. A rank completes its own receives by sending to itself, or a peer does. */
final class CompletionCases {
  private static final Duration BRIEFLY = Duration.ofMillis(5);
  private static final Duration FOR_EVER = Duration.ofSeconds(Long.MAX_VALUE);

  private CompletionCases() {}

  private static Request receive(Communicator world, int tag) {
    return world.async().receive(Span.of(new int[1]), ANY_SOURCE, tag);
  }

  /** Sends this rank so many ints, and waits until the request that takes them is done. */
  private static void finish(Communicator world, Request request, int tag, int count) {
    world.send(Span.of(new int[count]), world.rank(), tag);
    eventually("the receive is done", request::isDone);
  }

  @Case
  static void oneRequestIsActiveUntilReported(Communicator world, Start start) {
    int peer = 1 - world.rank();
    Request request = start.of(world, calls -> calls.receive(Span.of(new int[2]), peer, 1));
    assertThat(request.test()).isFalse();
    assertThat(request.await(Duration.ZERO)).isFalse();
    assertThat(request.await(Duration.ofDays(-1))).isFalse();
    assertThat(request.isDone()).isFalse();
    assertThat(request.isActive()).isTrue();
    world.barrier();
    world.send(Span.of(new int[1]), peer, 1);
    eventually("the receive is done", request::isDone);
    assertThat(request.isActive()).isTrue();
    assertThat(request.test()).isTrue();
    assertThat(request.isActive()).isFalse();
    expectStatus(request.status(), peer, 1, 4);
    assertThat(request.test()).isTrue();
    assertThat(request.await(FOR_EVER)).isTrue();
  }

  @Case
  static void testingAloneCompletesLargeMessages(Communicator world, Buffers buffers) {
    Region in = buffers.bytes(Sizes.LARGE);
    Request receive = world.async().receive(in.span(), 1 - world.rank(), 1);
    Span data = buffers.bytes(Sizes.LARGE).fill(1).span();
    Request send = world.async().send(data, 1 - world.rank(), 1);
    eventually("both complete", () -> Request.testAll(receive, send));
    in.expect(1);
  }

  @Case
  static void timeoutsLastAndChangeNothing(Communicator world) {
    Request ready = receive(world, 1);
    Request late = receive(world, 2);
    finish(world, ready, 1, 1);
    List<BooleanSupplier> timeouts =
        List.of(
            () -> !late.await(BRIEFLY),
            () -> !Request.waitAllWithin(BRIEFLY, ready, late),
            () -> Request.waitAnyWithin(BRIEFLY, null, late) == Request.NONE_READY,
            () -> Request.waitSomeWithin(BRIEFLY, null, late).length == 0);
    for (BooleanSupplier timesOut : timeouts) {
      long start = System.nanoTime();
      assertThat(timesOut.getAsBoolean()).isTrue();
      assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(BRIEFLY.toNanos());
      assertThat(ready.isActive()).isTrue();
      assertThat(late.isActive()).isTrue();
    }
    world.barrier();
    world.send(Span.of(new int[1]), 1 - world.rank(), 2);
    assertThat(Request.waitAllWithin(FOR_EVER, ready, late)).isTrue();
    expectStatus(late.status(), 1 - world.rank(), 2, 4);
  }

  @Case(ranks = 1)
  static void nullsAndInactiveRequestsAreSkipped(Communicator world) {
    Request reported = world.async().send(Span.empty(), NULL_RANK, 0);
    reported.await();
    Request neverStarted = world.persistent().receive(Span.empty(), 0, 0);
    for (Request[] idle : new Request[][] {{}, {null}, {null, reported, neverStarted}}) {
      Request.waitAll(idle);
      assertThat(Request.testAll(idle)).isTrue();
      assertThat(Request.waitAllWithin(FOR_EVER, idle)).isTrue();
      assertThat(Request.waitAny(idle)).isEqualTo(Request.NONE_ACTIVE);
      assertThat(Request.testAny(idle)).isEqualTo(Request.NONE_ACTIVE);
      assertThat(Request.waitAnyWithin(FOR_EVER, idle)).isEqualTo(Request.NONE_ACTIVE);
      assertThat(Request.waitSome(idle)).isEmpty();
      assertThat(Request.testSome(idle)).isEmpty();
    }
    Request active = receive(world, 1);
    finish(world, active, 1, 1);
    Request.waitAll(reported, null, active, neverStarted);
    assertThat(active.isActive()).isFalse();
  }

  @Case(ranks = 1)
  static void testAllReportsAllOrNone(Communicator world) {
    Request[] requests = {receive(world, 0), null, receive(world, 2)};
    finish(world, requests[0], 0, 1);
    assertThat(Request.testAll(requests)).isFalse();
    assertThat(requests[0].isActive()).isTrue();
    finish(world, requests[2], 2, 0);
    assertThat(Request.testAll(requests)).isTrue();
    assertThat(requests[0].isActive() || requests[2].isActive()).isFalse();
    expectStatus(requests[0].status(), 0, 0, 4);
    expectStatus(requests[2].status(), 0, 2, 0);
  }

  @Case
  static void anyReportsEachOnceAsItCompletes(Communicator world) {
    int[] order = {3, 0, 4, 1};
    if (world.rank() == 0) {
      for (int tag : order) {
        world.barrier();
        world.send(Span.of(new int[1]), 1, tag);
      }
      return;
    }
    Request[] requests = {
      receive(world, 0), receive(world, 1), null, receive(world, 3), receive(world, 4)
    };
    for (int tag : order) {
      assertThat(Request.testAny(requests)).isEqualTo(Request.NONE_READY);
      world.barrier();
      if (tag % 2 == 0) {
        eventually("testAny finds it", () -> Request.testAny(requests) == tag);
      } else {
        assertThat(Request.waitAny(requests)).isEqualTo(tag);
      }
      expectStatus(requests[tag].status(), 0, tag, 4);
    }
    assertThat(Request.waitAny(requests)).isEqualTo(Request.NONE_ACTIVE);
  }

  @Case
  static void someReportsAllThatAreComplete(Communicator world) {
    Request[] requests = {
      receive(world, 0), null, receive(world, 2), receive(world, 3), receive(world, 4)
    };
    assertThat(Request.testSome(requests)).isEmpty();
    finish(world, requests[3], 3, 1);
    finish(world, requests[0], 0, 1);
    assertThat(Request.waitSome(requests)).containsExactlyInAnyOrder(0, 3);
    finish(world, requests[4], 4, 1);
    assertThat(Request.testSome(requests)).containsExactly(4);
    world.barrier();
    world.send(Span.of(new int[1]), 1 - world.rank(), 2);
    assertThat(Request.waitSome(requests)).containsExactly(2);
    assertThat(Request.waitSome(requests)).isEmpty();
  }

  /** Requests 1 and 3 have failed, with 7 and 9 ints for a buffer of one. */
  private static Request[] withTwoFailures(Communicator world) {
    int[] counts = {1, 7, 1, 9};
    Request[] requests = new Request[counts.length];
    for (int tag = 0; tag < counts.length; tag++) {
      requests[tag] = receive(world, tag);
      finish(world, requests[tag], tag, counts[tag]);
    }
    return requests;
  }

  @Case(ranks = 1)
  static void waitAllCompletesAllAndThrowsEveryFailure(Communicator world) {
    Request[] requests = withTwoFailures(world);
    MpiException first =
        expectFailure(world, ErrorKind.TRUNCATE, "receive", () -> Request.waitAll(requests), 7);
    assertThat(first.getSuppressed()).hasSize(1);
    assertThat(first.getSuppressed()[0]).hasMessageContaining("9 INT");
    assertThat(requests).noneMatch(Request::isActive);
    expectStatus(requests[2].status(), 0, 2, 4);
    Request.waitAll(requests);
  }

  @Case(ranks = 1)
  static void anyAndSomeLoseNoIndexToAFailure(Communicator world) {
    List<Function<Request[], int[]>> waits =
        List.of(Request::waitSome, requests -> new int[] {Request.waitAny(requests)});
    for (Function<Request[], int[]> wait : waits) {
      Request[] requests = withTwoFailures(world);
      List<Integer> indices = new ArrayList<>();
      List<ErrorKind> failures = new ArrayList<>();
      for (int call = 0; call < 4 && Stream.of(requests).anyMatch(Request::isActive); call++) {
        try {
          IntStream.of(wait.apply(requests)).forEach(indices::add);
        } catch (MpiException failure) {
          failures.add(failure.kind());
        }
      }
      assertThat(indices).containsExactlyInAnyOrder(0, 2);
      assertThat(failures).containsExactly(ErrorKind.TRUNCATE, ErrorKind.TRUNCATE);
    }
  }

  @Case(ranks = 1)
  static void testThrowsAFailure(Communicator world) {
    Request[] requests = withTwoFailures(world);
    expectFailure(world, ErrorKind.TRUNCATE, "receive", () -> requests[1].test(), 7);
    expectFailure(world, ErrorKind.TRUNCATE, "receive", () -> requests[3].await(BRIEFLY), 9);
    assertThat(Request.testSome(requests)).containsExactlyInAnyOrder(0, 2);
  }

  @Case(ranks = 3)
  static void waitAnyTakesAReceiveAndABroadcastTogether(Communicator world) {
    for (int first = 0; first < 2; first++) {
      int[] announced = {world.rank() == 0 ? 42 : 0};
      Request[] requests = new Request[2];
      if (world.rank() == 2) {
        requests[0] = receive(world, 1);
        requests[1] = world.async().broadcast(Span.of(announced), 0);
      }
      for (int turn : new int[] {first, 1 - first}) {
        if (world.rank() == 2) {
          assertThat(Request.waitAny(requests)).isEqualTo(turn);
          world.send(Span.empty(), 0, 2);
        } else if (turn == 1) {
          world.async().broadcast(Span.of(announced), 0).await();
        } else if (world.rank() == 0) {
          world.send(Span.of(new int[1]), 2, 1);
        }
        if (world.rank() == 0) {
          world.receive(Span.empty(), 2, 2);
        }
      }
      assertThat(announced).containsExactly(42);
    }
  }
}
