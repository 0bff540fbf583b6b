package io.verbena.conformance;

import static io.verbena.ErrorKind.RANGE;
import static io.verbena.ErrorKind.REVOKED;
import static io.verbena.conformance.Checks.expectRefusal;
import static io.verbena.conformance.Checks.expectUsable;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.ErrorKind;
import io.verbena.Op;
import io.verbena.Pending;
import io.verbena.PersistentRequest;
import io.verbena.Request;
import io.verbena.SendMode;
import io.verbena.Span;
import io.verbena.Window;
import java.util.ArrayList;
import java.util.List;

/** Revoking, agreeing and shrinking, where nobody dies. */
final class RevokeCases {
  private RevokeCases() {}

  @Case(ranks = {2, 3})
  static void endsEveryWaitButAgreement(Communicator world) {
    try (Communicator doomed = world.duplicate();
        PersistentRequest persistent = doomed.persistent().send(Span.empty(), 0, 0)) {
      doomed.barrier();
      List<Request> waiting = new ArrayList<>();
      if (world.rank() != 0) {
        waiting.add(doomed.async().receive(Span.empty(), 0, 0));
        waiting.add(doomed.async().send(Span.of(new byte[400_000]), 0, 0));
        waiting.add(
            doomed.async().allReduce(Span.of(new int[9000]), Span.of(new int[9000]), Op.SUM));
        doomed.send(Span.of(new byte[400_000]), 0, 1, SendMode.BUFFERED);
      }
      Pending<Integer> agreement = doomed.agreeAsync(~(1 << world.rank()));
      world.barrier();
      if (world.rank() == 0) {
        doomed.revoke();
      } else {
        expectRefusal(REVOKED, doomed::flushBufferedSends, "rank 0");
      }
      waiting.forEach(request -> expectRefusal(REVOKED, request::await, "rank 0"));
      assertThat(doomed.isRevoked()).isTrue();
      expectRefusal(REVOKED, () -> doomed.send(Span.empty(), 0, 0));
      expectRefusal(REVOKED, persistent::start);
      expectRefusal(REVOKED, doomed::barrier);
      expectRefusal(REVOKED, doomed::duplicate);
      assertThat(agreement.get()).isEqualTo(-1 << world.size());
      try (Communicator fresh = doomed.shrink()) {
        assertThat(fresh.group()).isEqualTo(world.group());
        expectUsable(fresh);
      }
    }
    expectUsable(world);
  }

  @Case(ranks = 3)
  static void aWindowTellsItsHandlerAndCanBeRevoked(Communicator world) {
    List<ErrorKind> heard = new ArrayList<>();
    try (Window window = world.allocateWindow(Datatype.LONG, 1)) {
      window.setErrorHandler(
          (maker, failure) -> {
            assertThat(maker.failedGroup().size()).isZero();
            heard.add(failure.kind());
          });
      if (world.rank() == 0) {
        try (var _ = window.lockExclusive(0)) {
          expectRefusal(RANGE, () -> window.put(Span.of(new long[2]), 0, 0));
          world.barrier();
          window.revoke();
          world.barrier();
        }
      } else {
        expectRefusal(ErrorKind.RANK, () -> window.bytes(3));
        world.barrier();
        expectRefusal(
            REVOKED, world.rank() == 1 ? () -> window.lockShared(0) : () -> window.start(0));
        world.barrier();
      }
      expectRefusal(REVOKED, window::fence);
    }
    assertThat(heard)
        .containsExactlyElementsOf(
            world.rank() == 0
                ? List.of(RANGE, REVOKED)
                : List.of(ErrorKind.RANK, REVOKED, REVOKED));
    expectUsable(world);
  }
}
