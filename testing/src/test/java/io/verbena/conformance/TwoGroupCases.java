package io.verbena.conformance;

import static io.verbena.Communicator.UNDEFINED;
import static io.verbena.Datatype.LONG;
import static io.verbena.conformance.BadCollectiveCases.refused;
import static io.verbena.conformance.Checks.expectRefusal;
import static io.verbena.conformance.Checks.expectUsable;
import static io.verbena.conformance.CommunicatorCases.expectMessagesFindTheirRanks;
import static io.verbena.conformance.CommunicatorCases.jobRanks;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Cartesian;
import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.Group;
import io.verbena.Op;
import io.verbena.Similarity;
import io.verbena.Span;
import java.io.IOException;

/** Communicators that join two groups. Of five ranks, those are {4, 2, 0} and {3, 1}. */
final class TwoGroupCases {
  private static final int[] EVEN = {4, 2, 0};
  private static final int[] ODD = {3, 1};

  private TwoGroupCases() {}

  /** The leaders are the groups' last ranks, and only they pass the bridge. */
  static Communicator evenAndOdd(Communicator world) {
    try (Communicator half = world.split(world.rank() % 2, -world.rank())) {
      boolean leads = world.rank() < 2;
      return half.createInter(
          half.size() - 1, leads ? world : null, leads ? 1 - world.rank() : -9, 5);
    }
  }

  private static void expectGroups(Communicator both, boolean even, int[] evens, int[] odds) {
    assertThat(both.isInter()).isTrue();
    assertThat(jobRanks(both.group())).isEqualTo(even ? evens : odds);
    assertThat(jobRanks(both.remoteGroup())).isEqualTo(even ? odds : evens);
    assertThat(both.size()).isEqualTo(both.group().size());
    assertThat(both.rank()).isEqualTo(both.group().rank());
  }

  @Case(ranks = 5)
  static void messagesNameTheOtherGroup(Communicator world) {
    try (Communicator both = evenAndOdd(world);
        Communicator copy = both.duplicateAsync().get()) {
      expectGroups(copy, world.rank() % 2 == 0, EVEN, ODD);
      assertThat(both.compare(copy)).isEqualTo(Similarity.CONGRUENT);
      assertThat(both.compare(world)).isEqualTo(Similarity.UNEQUAL);
      expectMessagesFindTheirRanks(both);
      assertThat(copy.allReduceLong(world.rank(), Op.SUM)).isEqualTo(world.rank() % 2 == 0 ? 4 : 6);
      assertThat(copy.allReduceInt(-world.rank(), Op.MIN))
          .isEqualTo(world.rank() % 2 == 0 ? -3 : -4);
    }
  }

  @Case(ranks = {2, 3, 5})
  static void everyCollective(Communicator world) {
    try (Communicator both = evenAndOdd(world)) {
      CollectiveTrial.sweep(
          both, Collective.of(both), world.size(), 0, 8, 61, 5000, 400_000 / world.size());
    }
  }

  @Case(ranks = 5)
  static void barrierHoldsEachForTheOther(Communicator world, Form form)
      throws IOException, InterruptedException {
    try (Communicator both = evenAndOdd(world)) {
      for (int late = 1; late <= 2; late++) {
        Signal entering = Signal.open(world);
        if (world.rank() == late) {
          Thread.sleep(3);
          entering.raise();
        }
        form.collectives(both).barrier();
        assertThat(world.rank() % 2 == late % 2 || entering.isRaised()).isTrue();
      }
    }
  }

  @Case(ranks = 5)
  static void mergePutsTheHighGroupLast(Communicator world) {
    boolean even = world.rank() % 2 == 0;
    try (Communicator both = evenAndOdd(world);
        Communicator evenLast = both.merge(even);
        Communicator oddLast = both.merge(!even);
        Communicator either = both.merge(true)) {
      assertThat(jobRanks(evenLast.group())).containsExactly(3, 1, 4, 2, 0);
      assertThat(jobRanks(oddLast.group())).containsExactly(4, 2, 0, 3, 1);
      assertThat(either.group()).isIn(evenLast.group(), oddLast.group());
      assertThat(either.isInter()).isFalse();
      expectUsable(either);
    }
  }

  @Case(ranks = 5)
  static void splitAndCreateKeepTwoGroups(Communicator world) {
    boolean even = world.rank() % 2 == 0;
    int[] colours = {0, 0, 1, UNDEFINED, 0};
    try (Communicator both = evenAndOdd(world);
        Communicator part = both.split(colours[world.rank()], world.rank());
        Communicator made =
            both.create(even ? both.group().include(2, 0) : both.group().include(1))) {
      for (Communicator each : new Communicator[] {part, made}) {
        assertThat(each == null).isEqualTo(world.rank() == 2 || world.rank() == 3);
        if (each != null) {
          expectGroups(each, even, new int[] {0, 4}, new int[] {1});
          expectMessagesFindTheirRanks(each);
        }
      }
      Group some = even ? both.group() : both.group().include();
      assertThat(both.create(some)).isNull();
    }
  }

  @Case(ranks = 5)
  static void mistakes(Communicator world) {
    ErrorKind kind = ErrorKind.COMMUNICATOR;
    Span one = Span.of(new long[1]);
    Span other = Span.of(new long[1]);
    try (Communicator both = evenAndOdd(world)) {
      int beyond = both.remoteGroup().size();
      expectRefusal(ErrorKind.RANK, () -> both.send(one, beyond, 0), beyond);
      refused(both, ErrorKind.ROOT, "broadcast", on -> on.broadcast(one, beyond), beyond);
      refused(both, kind, "scan", on -> on.scan(one, other, Op.SUM));
      refused(both, kind, "exclusiveScan", on -> on.exclusiveScan(one, other, Op.SUM));
      refused(both, ErrorKind.BUFFER, "allReduce", on -> on.allReduce(one, Op.SUM));
      expectRefusal(kind, () -> both.allocateWindow(LONG, 1));
      expectRefusal(kind, () -> both.withTopology(Cartesian.of(2)));
      expectRefusal(kind, () -> both.createGroup(both.group(), 0));
      expectRefusal(kind, () -> both.createInter(0, world, 0, 0));
      both.barrier();
    }
    expectRefusal(ErrorKind.RANK, () -> world.createInter(5, world, 0, 0), 5);
    // The two groups are the same one.
    expectRefusal(kind, () -> world.createInter(world.size() - 1, world, world.size() - 1, 0));
    expectUsable(world);
  }
}
