package io.verbena.conformance;

import static io.verbena.Communicator.ANY_SOURCE;
import static io.verbena.Communicator.ANY_TAG;
import static io.verbena.Communicator.NULL_RANK;
import static io.verbena.Datatype.BYTE;
import static io.verbena.Datatype.INT;
import static io.verbena.conformance.Checks.eventually;
import static io.verbena.conformance.Checks.expectStatus;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.Message;
import io.verbena.Request;
import io.verbena.SendMode;
import io.verbena.Span;
import io.verbena.Status;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Probes and matched probes. */
final class ProbeCases {
  private ProbeCases() {}

  @Case
  static void probeSizesTheBuffer(Communicator world) {
    for (int bytes : List.of(0, 8, 1000, 300_008, 8_000_000)) {
      if (world.rank() == 0) {
        world.send(Span.of(Payload.bytes(bytes, bytes)), 1, bytes);
        continue;
      }
      Status found = world.probe(ANY_SOURCE, ANY_TAG);
      expectStatus(found, 0, bytes, bytes);
      Status again = new Status();
      assertThat(world.tryProbe(0, bytes, again)).isTrue();
      expectStatus(again, 0, bytes, bytes);
      byte[] buffer = new byte[(int) found.count(BYTE)];
      world.receive(Span.of(buffer), found.source(), found.tag());
      Payload.expect(buffer, bytes, bytes);
    }
  }

  @Case
  static void probesFindOnlyWhatMatches(Communicator world) {
    Status status = new Status();
    assertThat(world.tryProbe(ANY_SOURCE, ANY_TAG, status)).isFalse();
    assertThat(world.tryMatchedProbe(ANY_SOURCE, ANY_TAG)).isNull();
    world.barrier();
    if (world.rank() == 0) {
      world.send(Span.of(new int[1]), 1, 1);
      world.send(Span.of(new int[2]), 1, 2);
      world.send(Span.of(new int[3]), 1, 2);
      return;
    }
    eventually("tag 2 arrives", () -> world.tryProbe(0, 2, status));
    expectStatus(status, 0, 2, 8);
    assertThat(world.probe(0, ANY_TAG, status)).isSameAs(status);
    expectStatus(status, 0, 1, 4);
    assertThat(world.tryProbe(0, 3, status)).isFalse();
    assertThat(world.tryProbe(1, ANY_TAG, status)).isFalse();
    assertThat(world.tryMatchedProbe(ANY_SOURCE, 3)).isNull();
    for (int count = 1; count <= 3; count++) {
      assertThat(world.receive(Span.of(new int[3]), 0, ANY_TAG, status).count(INT))
          .isEqualTo(count);
    }
  }

  @Case
  static void postedReceiveHidesItsMessage(Communicator world) {
    Request posted = world.async().receive(Span.of(new int[1]), 1 - world.rank(), 1);
    world.send(Span.of(new int[1]), 1 - world.rank(), 1);
    world.send(Span.empty(), 1 - world.rank(), 2);
    expectStatus(
        world.matchedProbe(ANY_SOURCE, ANY_TAG).receive(Span.empty()), 1 - world.rank(), 2, 0);
    expectStatus(posted.await(), 1 - world.rank(), 1, 4);
  }

  @Case(ranks = {1, 2})
  static void matchedProbeClaimsItsMessage(Communicator world, Buffers buffers) {
    int peer = world.size() - 1 - world.rank();
    for (int bytes : Sizes.FEW_AND_LARGE) {
      Request[] sends = {
        world.async().send(buffers.bytes(bytes).fill(1).span(), peer, 9),
        world.async().send(buffers.bytes(bytes).fill(2).span(), peer, 9, SendMode.SYNCHRONOUS),
        world.async().send(buffers.bytes(bytes).fill(3).span(), peer, 9)
      };
      Message first = world.matchedProbe(ANY_SOURCE, ANY_TAG);
      world.probe(peer, 9);
      Message second = world.tryMatchedProbe(peer, 9);
      expectStatus(first.status(), peer, 9, bytes);
      expectStatus(second.status(), peer, 9, bytes);

      Region in = buffers.region(Storage.VERBENA_ARENA, BYTE, Layout.CONTIGUOUS, bytes + 5);
      world.receive(in.span(), peer, 9);
      in.expectFirst(bytes, 3);
      expectStatus(second.receiveAsync(in.clear().span()).await(), peer, 9, bytes);
      in.expectFirst(bytes, 2);
      expectStatus(first.receive(in.clear().span()), peer, 9, bytes);
      in.expectFirst(bytes, 1);
      Request.waitAll(sends);
    }
  }

  @Case
  static void threadsClaimEachMessageOnce(Communicator world, Workers.Kind kind) {
    int messages = 400;
    if (world.rank() == 0) {
      for (int tag = 0; tag < messages; tag++) {
        world.send(Span.of(Payload.bytes(tag, tag * tag)), 1, tag);
      }
      return;
    }
    Set<Integer> seen = ConcurrentHashMap.newKeySet();
    Workers.run(
        kind,
        4,
        _ -> {
          for (int i = 0; i < messages / 4; i++) {
            Message message = world.matchedProbe(ANY_SOURCE, ANY_TAG);
            int tag = message.status().tag();
            byte[] buffer = new byte[(int) message.status().bytes()];
            expectStatus(message.receive(Span.of(buffer)), 0, tag, (long) tag * tag);
            Payload.expect(buffer, tag, buffer.length);
            seen.add(tag);
          }
        });
    assertThat(seen).hasSize(messages);
  }

  @Case(ranks = 1)
  static void nullRankAlwaysHasAnEmptyMessage(Communicator world, Buffers buffers) {
    expectStatus(world.probe(NULL_RANK, 1), NULL_RANK, ANY_TAG, 0);
    Status status = new Status();
    assertThat(world.tryProbe(NULL_RANK, 1, status)).isTrue();
    expectStatus(status, NULL_RANK, ANY_TAG, 0);
    Region in = buffers.bytes(8);
    expectStatus(world.matchedProbe(NULL_RANK, 1).receive(in.span()), NULL_RANK, ANY_TAG, 0);
    expectStatus(world.tryMatchedProbe(NULL_RANK, 1).receive(in.span()), NULL_RANK, ANY_TAG, 0);
    in.expectClear();
  }
}
