package io.verbena.conformance;

import static io.verbena.Communicator.ANY_SOURCE;
import static io.verbena.Communicator.ANY_TAG;
import static io.verbena.Datatype.DOUBLE;
import static io.verbena.Datatype.INT;
import static io.verbena.conformance.Checks.eventually;
import static io.verbena.conformance.Checks.expectFailure;
import static io.verbena.conformance.Checks.expectStatus;
import static io.verbena.conformance.Checks.expectUsable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.PersistentRequest;
import io.verbena.Request;
import io.verbena.SendMode;
import io.verbena.Span;
import io.verbena.Status;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The life of persistent requests. */
final class PersistentCases {
  private PersistentCases() {}

  @Case
  static void eachRunMovesTheBuffersCurrentData(
      Communicator world, Buffers buffers, SendMode mode, Storage.Main main) {
    int peer = 1 - world.rank();
    for (int bytes : Sizes.FEW) {
      Layout layout = bytes % 16 == 0 || bytes == 1000 ? Layout.STRIDED : Layout.CONTIGUOUS;
      Region out = buffers.region(main.storage, DOUBLE, layout, bytes / 8);
      Region in = buffers.region(main.storage, DOUBLE, layout, bytes / 8);
      try (PersistentRequest send = world.persistent().send(out.span(), peer, 1, mode);
          PersistentRequest receive = world.persistent().receive(in.span(), ANY_SOURCE, 1)) {
        for (int run = 0; run < 6; run++) {
          out.fill(2 * run + peer);
          in.clear();
          receive.start();
          world.barrier();
          send.start();
          Request.waitAll(send, receive);
          expectStatus(receive.status(), peer, 1, bytes);
          in.expect(2 * run + world.rank());
        }
      }
    }
  }

  @Case
  static void wildcardsStayWildAndTheStatusIsReused(Communicator world, Buffers buffers) {
    Region in = buffers.bytes(Sizes.LARGE);
    try (PersistentRequest receive = world.persistent().receive(in.span(), ANY_SOURCE, ANY_TAG)) {
      Set<Status> statuses = new HashSet<>();
      int turn = 0;
      for (int bytes : List.of(Sizes.LARGE, 8, 300_000, 0, 20_000, 8)) {
        boolean fromSelf = turn++ % 2 == 0;
        int partner = fromSelf ? world.rank() : 1 - world.rank();
        in.clear();
        receive.start();
        world.send(Span.of(Payload.bytes(turn, bytes)), partner, turn);
        statuses.add(receive.await());
        expectStatus(receive.status(), partner, turn, bytes);
        in.expectFirst(bytes, turn);
        world.barrier();
      }
      assertThat(statuses).hasSize(1);
    }
  }

  @Case(ranks = 3)
  static void sendReceiveRunsManyTimes(Communicator world, Buffers buffers) {
    int rank = world.rank();
    int right = (rank + 1) % 3;
    int left = (rank + 2) % 3;
    for (int bytes : Sizes.FEW) {
      Region moving = buffers.region(Storage.ARRAY, INT, Layout.BLOCKS, bytes / 4).fill(rank);
      Region copy = buffers.region(Storage.VERBENA_ARENA, INT, Layout.CONTIGUOUS, bytes / 4);
      try (PersistentRequest replace =
              world.persistent().sendReceiveReplace(moving.span(), right, 1, left, 1);
          PersistentRequest shift =
              world.persistent().sendReceive(moving.span(), left, 2, copy.span(), right, 2)) {
        for (int run = 1; run <= 4; run++) {
          replace.start();
          replace.await();
          moving.expect(Math.floorMod(rank - run, 3));
          shift.start();
          expectStatus(shift.await(), right, 2, bytes);
          copy.expect(Math.floorMod(right - run, 3));
        }
      }
    }
  }

  @Case
  static void startAllStartsInOrder(Communicator world) {
    int[] values = world.rank() == 0 ? new int[] {1, 2, 3} : new int[3];
    PersistentRequest[] requests = new PersistentRequest[3];
    for (int i = 0; i < 3; i++) {
      requests[i] =
          world.rank() == 0
              ? world.persistent().send(Span.of(values, i, 1), 1, 0)
              : world.persistent().receive(Span.of(values, 2 - i, 1), 0, 0);
    }
    assertThat(requests).noneMatch(Request::isActive);
    PersistentRequest.startAll(requests);
    assertThat(requests).allMatch(Request::isActive);
    Request.waitAll(requests);
    assertThat(values).isEqualTo(world.rank() == 0 ? new int[] {1, 2, 3} : new int[] {3, 2, 1});
  }

  @Case(ranks = 1)
  static void anActiveRequestCannotRestart(Communicator world) {
    int[] value = new int[1];
    try (PersistentRequest receive = world.persistent().receive(Span.of(value), 0, 7)) {
      receive.start();
      expectFailure(world, ErrorKind.REQUEST, "receive", () -> receive.start(), "tag=7");
      world.send(Span.of(new int[] {5}), 0, 7);
      eventually("the receive is done", receive::isDone);
      expectFailure(world, ErrorKind.REQUEST, "receive", () -> receive.start(), "tag=7");
      expectStatus(receive.await(), 0, 7, 4);
      assertThat(value).containsExactly(5);
    }
    expectUsable(world);
  }

  @Case(ranks = 1)
  static void closingLetsTheRunEndAndForbidsAnother(Communicator world) {
    int[] value = new int[1];
    PersistentRequest receive = world.persistent().receive(Span.of(value), 0, 7);
    receive.start();
    receive.close();
    world.send(Span.of(new int[] {5}), 0, 7);
    expectStatus(receive.await(), 0, 7, 4);
    assertThat(value).containsExactly(5);
    assertThat(catchThrowableOfType(MpiException.class, receive::start).kind())
        .isIn(ErrorKind.REQUEST, ErrorKind.CLOSED);
    receive.close();
  }

  @Case(ranks = 1)
  static void aFailedRunDoesNotSpoilTheNext(Communicator world) {
    int[] value = new int[1];
    try (PersistentRequest receive = world.persistent().receive(Span.of(value), 0, 7)) {
      receive.start();
      world.send(Span.of(new int[] {3, 4}), 0, 7);
      expectFailure(world, ErrorKind.TRUNCATE, "receive", () -> receive.await(), "2 INT");
      receive.start();
      world.send(Span.of(new int[] {5}), 0, 7);
      expectStatus(receive.await(), 0, 7, 4);
      assertThat(value).containsExactly(5);
    }
  }
}
