package io.verbena.conformance;

import static io.verbena.Communicator.ANY_SOURCE;
import static io.verbena.Communicator.ANY_TAG;
import static io.verbena.Datatype.BYTE;
import static io.verbena.conformance.Checks.expectStatus;
import static io.verbena.conformance.Checks.expectUsable;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.Message;
import io.verbena.PersistentRequest;
import io.verbena.Request;
import io.verbena.SendMode;
import io.verbena.Span;
import java.io.IOException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** A cancelled operation either moves nothing or runs in full. */
final class CancelCases {
  private CancelCases() {}

  @Case
  static void withdrawsAReceive(Communicator world, Buffers buffers, Start start) {
    int peer = 1 - world.rank();
    for (int source : new int[] {peer, ANY_SOURCE}) {
      for (int tag : new int[] {1, ANY_TAG}) {
        Region first = buffers.bytes(16);
        Region withdrawn = buffers.bytes(16);
        Region last = buffers.bytes(16);
        Request before = world.async().receive(first.span(), source, tag);
        Request request = start.of(world, calls -> calls.receive(withdrawn.span(), source, tag));
        Request after = world.async().receive(last.span(), source, tag);
        request.cancel();
        assertThat(request.await().isCancelled()).isTrue();
        world.barrier();
        world.send(buffers.bytes(16).fill(1).span(), peer, 1);
        world.send(buffers.bytes(16).fill(2).span(), peer, 1);
        Request.waitAll(before, after);
        first.expect(1);
        withdrawn.expectClear();
        last.expect(2);
      }
    }
  }

  @Case(ranks = {1, 2})
  static void withdrawsAnUnmatchedSend(Communicator world, Buffers buffers, Start start) {
    int peer = world.size() - 1 - world.rank();
    int turn = 0;
    for (int bytes : Sizes.FEW_AND_LARGE) {
      for (boolean seen : new boolean[] {false, true}) {
        SendMode mode = bytes == Sizes.LARGE ? SendMode.STANDARD : SendMode.SYNCHRONOUS;
        Span data =
            buffers.region(Storage.Main.number(turn++), BYTE, Layout.CONTIGUOUS, bytes).span();
        Request send = start.of(world, calls -> calls.send(data, peer, 1, mode));
        if (seen) {
          world.probe(peer, 1);
          world.barrier();
        }
        send.cancel();
        assertThat(send.await().isCancelled()).as("%d bytes", bytes).isTrue();
        world.barrier();
        expectUsable(world);
      }
    }
  }

  @Case
  static void withdrawsASendWhileTheReceiverMakesNoCall(Communicator world) throws IOException {
    Signal cancelled = Signal.open(world);
    if (world.rank() == 0) {
      Request send = world.async().send(Span.of(new byte[Sizes.LARGE]), 1, 0);
      send.cancel();
      assertThat(send.await().isCancelled()).isTrue();
      cancelled.raise();
    } else {
      cancelled.await();
    }
    expectUsable(world);
  }

  @Case
  static void withdrawsSendsFromALongQueue(Communicator world) {
    int[] values = IntStream.range(0, 2 * Effort.rounds(3000)).toArray();
    Request[] sends = new Request[values.length];
    if (world.rank() == 0) {
      for (int i = 0; i < sends.length; i++) {
        sends[i] = world.async().send(Span.of(values, i, 1), 1, 0, SendMode.SYNCHRONOUS);
      }
      for (int i = sends.length - 1; i > 0; i -= 2) {
        sends[i].cancel();
      }
      for (int i = 1; i < sends.length; i += 2) {
        assertThat(sends[i].await().isCancelled()).isTrue();
      }
    }
    world.barrier();
    for (int i = 0; world.rank() == 1 && i < values.length; i += 2) {
      int[] value = {-1};
      world.receive(Span.of(value), 0, 0);
      assertThat(value[0]).isEqualTo(i);
    }
    Request.waitAll(sends);
  }

  @Case
  static void comesTooLateAfterTheMatch(Communicator world, Buffers buffers, Start start) {
    for (int bytes : Sizes.FEW_AND_LARGE) {
      Region region = buffers.bytes(bytes);
      Span span = world.rank() == 0 ? region.fill(bytes).span() : region.span();
      Request request =
          start.of(
              world,
              calls ->
                  world.rank() == 0
                      ? calls.send(span, 1, 1, SendMode.SYNCHRONOUS)
                      : calls.receive(span, 0, 1));
      // Once a later message has been received, the first is matched, if not yet complete.
      world.sendReceive(Span.empty(), 1 - world.rank(), 2, Span.empty(), 1 - world.rank(), 2);
      world.barrier();
      request.cancel();
      assertThat(request.await().isCancelled()).isFalse();
      region.expect(bytes);
    }
  }

  @Case
  static void comesTooLateAfterAMatchedProbe(Communicator world, Buffers buffers) {
    Region region = buffers.bytes(Sizes.LARGE);
    if (world.rank() == 0) {
      Request send = world.async().send(region.fill(1).span(), 1, 1);
      world.barrier();
      send.cancel();
      world.barrier();
      assertThat(send.await().isCancelled()).isFalse();
    } else {
      Message message = world.matchedProbe(0, 1);
      world.barrier();
      world.barrier();
      message.receive(region.span());
      region.expect(1);
    }
  }

  @Case
  static void bothSidesAgreeWhenItRacesTheMatch(Communicator world, Buffers buffers) {
    Slab slab = buffers.slab(Storage.VERBENA_ARENA, BYTE, Sizes.FEW.getLast());
    for (int round = 0; round < Effort.rounds(300); round++) {
      Region region = slab.region(Layout.CONTIGUOUS, Sizes.FEW.get(round % Sizes.FEW.size()));
      if (world.rank() == 0) {
        SendMode mode = round / 6 % 2 == 0 ? SendMode.STANDARD : SendMode.SYNCHRONOUS;
        Request send = world.async().send(region.fill(round).span(), 1, round, mode);
        send.cancel();
        world.broadcast(Span.of(new boolean[] {send.await().isCancelled()}), 0);
      } else {
        if (round % 5 < 2) {
          LockSupport.parkNanos(1000);
        }
        Request receive = world.async().receive(region.clear().span(), 0, round);
        boolean[] withdrawn = new boolean[1];
        world.broadcast(Span.of(withdrawn), 0);
        if (withdrawn[0]) {
          receive.cancel();
        }
        assertThat(receive.await().isCancelled()).isEqualTo(withdrawn[0]);
        region.expectFirst(withdrawn[0] ? 0 : (int) region.bytes(), round);
      }
    }
  }

  @Case(ranks = 1)
  static void persistentRequestRunsAgainAfterwards(Communicator world) {
    int[] value = new int[1];
    try (PersistentRequest receive = world.persistent().receive(Span.of(value), 0, 1)) {
      receive.start();
      receive.cancel();
      assertThat(receive.await().isCancelled()).isTrue();
      receive.start();
      world.send(Span.of(new int[] {5}), 0, 1);
      expectStatus(receive.await(), 0, 1, 4);
      assertThat(value).containsExactly(5);
    }
  }
}
