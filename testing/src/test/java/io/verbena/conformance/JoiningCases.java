package io.verbena.conformance;

import static io.verbena.conformance.Checks.expectFailure;
import static io.verbena.conformance.Checks.expectUsable;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Epoch;
import io.verbena.ErrorKind;
import io.verbena.Op;
import io.verbena.Similarity;
import io.verbena.Span;
import io.verbena.Window;

/** Groups of one job that meet at a port, and so talk over transports opened for the two. */
final class JoiningCases {
  private JoiningCases() {}

  /** The even ranks accept, and the odd ones connect. */
  private static Communicator meet(Communicator world, Communicator half) {
    String own = world.rank() == 0 ? world.job().openPort() : null;
    String port = world.objects(String.class).broadcast(own, 0);
    Communicator joined = world.rank() % 2 == 0 ? half.accept(port, 0) : half.connect(port, 0);
    if (own != null) {
      world.job().closePort(own);
    }
    return joined;
  }

  @Case(ranks = 3)
  static void groupsThatMeetAtAPortCanDoAllThatOthersCan(Communicator world) {
    boolean isOdd = world.rank() % 2 == 1;
    try (Communicator half = world.split(world.rank() % 2, 0)) {
      Communicator joined = meet(world, half);
      assertThat(joined.remoteGroup()).isEqualTo(world.group().difference(half.group()));
      try (Communicator merged = joined.merge(isOdd);
          Communicator sorted = merged.split(0, world.rank())) {
        assertThat(merged.rank()).isEqualTo(isOdd ? 2 : world.rank() / 2);
        assertThat(sorted.compare(world)).isEqualTo(Similarity.CONGRUENT);
        expectUsable(sorted);
        try (Window window = sorted.allocateWindow(Datatype.LONG, 20_000)) {
          long[] block = new long[19_999];
          block[19_998] = sorted.rank() + 1L;
          int right = (sorted.rank() + 1) % 3;
          try (Epoch _ = window.lockShared(right)) {
            window.put(Span.of(block), right, 1);
            window.fetchAndAdd(right, 0, 5);
          }
          sorted.barrier();
          long[] whole = new long[20_000];
          try (Epoch _ = window.lockShared(right)) {
            window.get(Span.of(whole), right, 0);
          }
          assertThat(whole).startsWith(5).endsWith(sorted.rank() + 1L);
        }
        // The merged one still needs the links.
        joined.disconnect();
        assertThat(merged.allReduceLong(world.rank(), Op.SUM)).isEqualTo(3);
        merged.close();
        sorted.disconnect();
      }
      Checks.expectRefusal(ErrorKind.CLOSED, joined::barrier);
    }
    expectUsable(world);
  }

  @Case(ranks = 2)
  static void aPortThatIsNotOpenFailsTheWholeGroup(Communicator world) {
    String port = world.job().openPort();
    world.job().closePort(port);
    expectFailure(world, ErrorKind.PORT, "accept", () -> world.accept(port, 0));
    expectFailure(world, ErrorKind.PORT, "connect", () -> world.connect(port, 1));
    expectFailure(world, ErrorKind.PORT, "connect", () -> world.connect("nonsense", 0));
    expectFailure(world, ErrorKind.PORT, "closePort", () -> world.job().closePort(port));
    expectFailure(world, ErrorKind.ROOT, "accept", () -> world.accept(port, 2), 2);
    expectUsable(world);
  }
}
