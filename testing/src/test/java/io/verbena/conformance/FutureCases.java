package io.verbena.conformance;

import static io.verbena.Communicator.ANY_TAG;
import static io.verbena.Datatype.BYTE;
import static io.verbena.conformance.Checks.eventually;
import static io.verbena.conformance.Checks.expectRefusal;
import static io.verbena.conformance.Checks.expectStatus;
import static io.verbena.conformance.Checks.expectUsable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.Op;
import io.verbena.PersistentRequest;
import io.verbena.Request;
import io.verbena.Span;
import io.verbena.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Requests as {@link CompletableFuture}s. */
final class FutureCases {
  private FutureCases() {}

  @Case
  static void completesWithNoFurtherCall(Communicator world, Buffers buffers, Start start) {
    int peer = 1 - world.rank();
    for (int bytes : Sizes.FEW_AND_LARGE) {
      Region in = buffers.region(Storage.SHARED_SEGMENT, BYTE, Layout.CONTIGUOUS, bytes);
      Span data = buffers.bytes(bytes).fill(bytes).span();
      Request receive = start.of(world, calls -> calls.receive(in.span(), peer, 1));
      CompletableFuture<Status> received = receive.toFuture();
      assertThat(received).isNotDone();
      world.barrier();
      start.of(world, calls -> calls.send(data, peer, 1)).toFuture().join();
      expectStatus(received.join(), peer, 1, bytes);
      assertThat(receive.isActive()).isFalse();
      in.expect(bytes);
    }
  }

  @Case(ranks = 1)
  static void completesIfTheRequestAlreadyHas(Communicator world) {
    Request receive = world.async().receive(Span.of(new int[1]), 0, 1);
    world.send(Span.of(new int[1]), 0, 1);
    eventually("the receive is done", receive::isDone);
    expectStatus(receive.toFuture().join(), 0, 1, 4);
  }

  /** The first dependent blocks until the second has run, so they cannot share a thread. */
  @Case
  static void dependentsMayBlockAndCommunicate(Communicator world) {
    int[] value = {20};
    if (world.rank() == 0) {
      world.barrier();
      world.send(Span.empty(), 1, 1);
      world.receive(Span.empty(), 1, 2);
      world.send(Span.of(value), 1, 3);
      world.receive(Span.of(value), 1, 4);
      assertThat(value).containsExactly(21);
      world.send(Span.empty(), 1, 5);
      return;
    }
    CompletableFuture<Void> first =
        world
            .async()
            .receive(Span.empty(), 0, 1)
            .toFuture()
            .thenRun(() -> world.sendReceive(Span.empty(), 0, 2, Span.empty(), 0, 5));
    CompletableFuture<Status> second =
        world
            .async()
            .receive(Span.of(value), 0, 3)
            .toFuture()
            .thenCompose(
                _ -> world.async().send(Span.of(new int[] {value[0] + 1}), 0, 4).toFuture());
    world.barrier();
    CompletableFuture.allOf(first, second).join();
  }

  @Case
  static void thousandsAreOutstanding(Communicator world) {
    int[] values = new int[3000];
    List<CompletableFuture<Status>> futures = new ArrayList<>();
    for (int tag = 0; tag < values.length; tag++) {
      futures.add(world.async().receive(Span.of(values, tag, 1), 1 - world.rank(), tag).toFuture());
    }
    for (int tag = values.length - 1; tag >= 0; tag--) {
      world.send(Span.of(new int[] {~tag}), 1 - world.rank(), tag);
    }
    for (int tag = 0; tag < values.length; tag++) {
      expectStatus(futures.get(tag).join(), 1 - world.rank(), tag, 4);
      assertThat(values[tag]).isEqualTo(~tag);
    }
  }

  @Case
  static void persistentRequestHasOneForEachRun(Communicator world) {
    long[] value = new long[1];
    try (PersistentRequest sum = world.persistent().allReduce(Span.of(value), Op.SUM)) {
      for (int run = 0; run < 50; run++) {
        value[0] = run + (long) world.rank();
        sum.start();
        sum.toFuture().join();
        assertThat(value).containsExactly(2L * run + 1);
      }
    }
  }

  @Case(ranks = 1)
  static void failsWithTheRequest(Communicator world) {
    CompletableFuture<Status> future = world.async().receive(Span.of(new int[5]), 0, 7).toFuture();
    world.send(Span.of(new int[10]), 0, 7);
    Throwable failure = catchThrowableOfType(CompletionException.class, future::join).getCause();
    expectRefusal(
        ErrorKind.TRUNCATE,
        () -> {
          throw failure;
        },
        "receive(source=0, tag=7)",
        "10 INT",
        5);
  }

  @Case(ranks = 1)
  static void cancellingItCancelsTheRequest(Communicator world) {
    Request receive = world.async().receive(Span.of(new int[1]), 0, ANY_TAG);
    CompletableFuture<Status> future = receive.toFuture();
    assertThat(future.cancel(false)).isTrue();
    eventually(
        "the receive is withdrawn", () -> receive.isDone() && receive.status().isCancelled());
    expectUsable(world);
  }
}
