package io.verbena.conformance;

import static io.verbena.Communicator.ANY_SOURCE;
import static io.verbena.Communicator.ANY_TAG;
import static io.verbena.Datatype.BYTE;
import static io.verbena.conformance.Checks.expectStatus;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.Op;
import io.verbena.Request;
import io.verbena.Span;
import io.verbena.Status;
import java.io.IOException;
import java.time.Duration;

/** Floods of messages that nobody has asked for yet. */
final class FlowControlCases {
  private FlowControlCases() {}

  @Case
  static void floodWaitsBehindALaterTag(Communicator world) {
    int messages = Effort.rounds(200_000);
    byte[] buffer = new byte[1024];
    if (world.rank() == 0) {
      for (int i = 0; i < messages; i++) {
        world.send(Span.of(Payload.pool(BYTE), Payload.start(i), 1024), 1, 1);
      }
      world.send(Span.empty(), 1, 2);
      return;
    }
    world.receive(Span.empty(), 0, 2);
    for (int i = 0; i < messages; i++) {
      world.receive(Span.of(buffer), 0, 1);
      Payload.expect(buffer, i, 1024);
    }
  }

  /** Each sender offers many times the limit, and more than any ring or socket holds. */
  @Case(
      ranks = {2, 3},
      flags = "--unexpected-limit 64k")
  static void floodingSendersAreHeldBack(Communicator world) throws IOException {
    int messages = Math.max(8000, Effort.rounds(32_000));
    Signal oneFinished = Signal.open(world);
    if (world.rank() > 0) {
      for (int i = 0; i < messages; i++) {
        world.send(Span.of(Payload.pool(BYTE), Payload.start(i), 1024), 0, i);
      }
      if (world.rank() == 1) {
        oneFinished.raise();
      }
      return;
    }
    Request never = world.async().receive(Span.empty(), ANY_SOURCE, messages);
    assertThat(never.await(Duration.ofMillis(500))).isFalse();
    assertThat(oneFinished.isRaised()).as("a sender finished unheard").isFalse();
    never.cancel();
    never.await();
    int[] next = new int[world.size()];
    byte[] buffer = new byte[1024];
    Status status = new Status();
    for (int i = 0; i < messages * (world.size() - 1); i++) {
      world.receive(Span.of(buffer), ANY_SOURCE, ANY_TAG, status);
      expectStatus(status, status.source(), next[status.source()]++, 1024);
      Payload.expect(buffer, status.tag(), 1024);
    }
  }

  /** MPI promises that a started send reaches a posted receive, whatever else is waiting. */
  @Case(flags = "--unexpected-limit 64k")
  static void postedReceiveIsReachedPastTheLimit(Communicator world) {
    int peer = 1 - world.rank();
    Request[] sends = new Request[Math.max(500, Effort.rounds(3000))];
    for (int i = 0; i < sends.length; i++) {
      sends[i] = world.async().send(Span.of(Payload.bytes(i, 1024)), peer, 1);
    }
    world.sendReceive(Span.empty(), peer, 2, Span.empty(), peer, 2);
    assertThat(world.allReduceLong(1, Op.SUM)).isEqualTo(2);
    byte[] buffer = new byte[1024];
    for (int i = 0; i < sends.length; i++) {
      world.receive(Span.of(buffer), peer, 1);
      Payload.expect(buffer, i, 1024);
    }
    Request.waitAll(sends);
  }

  /** Once the flood is received, a small send must again complete without its receive. */
  @Case(flags = "--unexpected-limit 64k")
  static void sendersAreReleasedAfterwards(Communicator world) {
    postedReceiveIsReachedPastTheLimit(world);
    world.barrier();
    world.barrier();
    SendModeCases.smallStandardSendNeedsNoReceive(world, Form.BLOCKING);
  }

  /** Neither rank receives until it has sent far more than a ring or a socket holds. */
  @Case
  static void ranksFloodEachOther(Communicator world) {
    int peer = 1 - world.rank();
    for (int i = 0; i < Effort.rounds(30_000); i++) {
      world.send(Span.of(Payload.pool(BYTE), Payload.start(i), i % 1000), peer, 0);
    }
    byte[] buffer = new byte[1000];
    Status status = new Status();
    for (int i = 0; i < Effort.rounds(30_000); i++) {
      expectStatus(world.receive(Span.of(buffer), peer, 0, status), peer, 0, i % 1000);
      Payload.expect(buffer, i, i % 1000);
    }
  }
}
