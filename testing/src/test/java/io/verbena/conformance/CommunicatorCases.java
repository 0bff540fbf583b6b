package io.verbena.conformance;

import static io.verbena.Communicator.ANY_SOURCE;
import static io.verbena.Communicator.ANY_TAG;
import static io.verbena.Communicator.UNDEFINED;
import static io.verbena.Datatype.LONG;
import static io.verbena.conformance.Checks.expectFailure;
import static io.verbena.conformance.Checks.expectRefusal;
import static io.verbena.conformance.Checks.expectStatus;
import static io.verbena.conformance.Checks.expectUsable;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.Epoch;
import io.verbena.ErrorKind;
import io.verbena.Group;
import io.verbena.Message;
import io.verbena.Pending;
import io.verbena.Request;
import io.verbena.SendMode;
import io.verbena.Similarity;
import io.verbena.Span;
import io.verbena.Status;
import io.verbena.Window;
import java.util.stream.IntStream;

/** Making communicators of one group, and using them. */
final class CommunicatorCases {
  private CommunicatorCases() {}

  static int[] jobRanks(Group group) {
    return IntStream.range(0, group.size()).map(group::jobRank).toArray();
  }

  /**
   * Every rank sends to every rank that it can name, and each way of receiving must give the
   * sender's rank in this communicator.
   */
  static void expectMessagesFindTheirRanks(Communicator communicator) {
    Group peers = communicator.remoteGroup();
    int me = communicator.group().jobRank(communicator.rank());
    for (int way = 0; way < 6; way++) {
      int length = way % 2 == 0 ? 4 : 70_000;
      Request[] sends = new Request[peers.size()];
      for (int peer = 0; peer < sends.length; peer++) {
        SendMode mode =
            Cycle.pick(
                new SendMode[] {SendMode.STANDARD, SendMode.SYNCHRONOUS, SendMode.BUFFERED},
                way + peer);
        Span data = Span.of(Payload.bytes(100 * me + peers.jobRank(peer), length));
        sends[peer] = communicator.async().send(data, peer, way, mode);
      }
      boolean[] heard = new boolean[peers.size()];
      for (int turn = 0; turn < heard.length; turn++) {
        byte[] bytes = new byte[length];
        Status status = receive(communicator, Span.of(bytes), turn, way);
        expectStatus(status, status.source(), way, length);
        Payload.expect(bytes, 100 * peers.jobRank(status.source()) + me, length);
        heard[status.source()] = true;
      }
      assertThat(heard).containsOnly(true);
      Request.waitAll(sends);
    }
  }

  private static Status receive(Communicator communicator, Span buffer, int source, int way) {
    return switch (way) {
      case 0 -> communicator.receive(buffer, source, ANY_TAG, new Status());
      case 1 -> communicator.receive(buffer, ANY_SOURCE, way, new Status());
      case 2 -> communicator.async().receive(buffer, ANY_SOURCE, way).await();
      case 3 -> Form.PERSISTENT.receive(communicator, buffer, source, way);
      case 4 -> {
        Status probed = communicator.probe(ANY_SOURCE, way);
        communicator.receive(buffer, probed.source(), way);
        yield probed;
      }
      default -> {
        Message message = communicator.matchedProbe(ANY_SOURCE, way);
        int probed = message.status().source();
        Status status = message.receive(buffer);
        assertThat(status.source()).isEqualTo(probed);
        yield status;
      }
    };
  }

  @Case(ranks = 5)
  static void splitOrdersByKeyAndThenByRank(Communicator world) {
    int[] colours = {7, Integer.MAX_VALUE, 7, UNDEFINED, 7};
    int[] keys = {Integer.MAX_VALUE, 0, Integer.MIN_VALUE, 0, Integer.MIN_VALUE};
    int[][] members = {{2, 4, 0}, {1}, {2, 4, 0}, null, {2, 4, 0}};
    try (Communicator part = world.split(colours[world.rank()], keys[world.rank()])) {
      if (members[world.rank()] == null) {
        assertThat(part).isNull();
        return;
      }
      assertThat(jobRanks(part.group())).isEqualTo(members[world.rank()]);
      assertThat(part.size()).isEqualTo(members[world.rank()].length);
      assertThat(part.group().jobRank(part.rank())).isEqualTo(world.rank());
      assertThat(part.isInter()).isFalse();
      assertThat(part.remoteGroup()).isEqualTo(part.group());
      expectMessagesFindTheirRanks(part);
    }
  }

  @Case(ranks = {2, 5})
  static void collectivesOnPartsAndPartsOfParts(Communicator world) {
    try (Communicator reversed = world.split(0, -world.rank());
        Communicator half = reversed.split(reversed.rank() % 2, 0)) {
      assertThat(reversed.rank()).isEqualTo(world.size() - 1 - world.rank());
      assertThat(half.group().jobRank(0)).isEqualTo(world.size() - 1 - reversed.rank() % 2);
      CollectiveTrial.sweep(reversed, Collective.of(world), 0, 8, 40_000);
      CollectiveTrial.sweep(half, Collective.of(world), 50, 8, 40_000);
      expectUsable(half);
    }
  }

  @Case
  static void selfIsThisRankAlone(Communicator world) {
    Communicator self = world.self();
    assertThat(self).isSameAs(world.self());
    assertThat(jobRanks(self.group())).containsExactly(world.rank());
    expectMessagesFindTheirRanks(self);
    try (Communicator copy = self.duplicate()) {
      assertThat(copy.self()).isSameAs(self);
      CollectiveTrial.sweep(copy, Collective.of(copy), 0, 8);
    }
  }

  @Case(ranks = 5)
  static void createMakesOneForEachSubgroup(Communicator world) {
    Group all = world.group();
    Group mine = world.rank() % 2 == 0 ? all.include(4, 0) : all.include(3, 1);
    try (Communicator made = world.create(mine)) {
      assertThat(made == null).isEqualTo(world.rank() == 2);
      if (made != null) {
        assertThat(made.group()).isEqualTo(mine);
        expectUsable(made);
      }
    }
    assertThat(world.create(all.include())).isNull();
  }

  /** Rank 0 takes no part, and the other two meet twice at once. */
  @Case(ranks = 3)
  static void createGroupNeedsOnlyItsMembers(Communicator world) {
    if (world.rank() == 0) {
      assertThat(world.createGroup(world.group().include(), 0)).isNull();
      world.receive(Span.empty(), 1, 0);
      return;
    }
    Request wildcard = world.async().receive(Span.empty(), ANY_SOURCE, ANY_TAG);
    Workers.run(
        Workers.Kind.PLATFORM,
        2,
        tag -> {
          Group group = world.group().include(1 + tag, 2 - tag);
          try (Communicator made = world.createGroup(group, tag)) {
            assertThat(made.group()).isEqualTo(group);
            expectUsable(made);
          }
        });
    wildcard.cancel();
    assertThat(wildcard.await().isCancelled()).isTrue();
    if (world.rank() == 1) {
      world.send(Span.empty(), 0, 0);
    }
  }

  /** Rank 1 starts its two only when rank 0 has started both, and a collective after them. */
  @Case
  static void duplicateAsyncWaitsForNobody(Communicator world) {
    if (world.rank() == 1) {
      world.receive(Span.empty(), 0, 0);
    }
    Pending<Communicator> first = world.duplicateAsync();
    Pending<Communicator> second = world.duplicateAsync();
    Request barrier = world.async().barrier();
    if (world.rank() == 0) {
      world.send(Span.empty(), 1, 0);
    }
    Request.waitAll(barrier, world.rank() == 0 ? second : first);
    try (Communicator one = first.get();
        Communicator two = second.get()) {
      assertThat(first.get()).isSameAs(one);
      Request sent = one.async().send(Span.of(new int[1]), 1 - world.rank(), 0);
      expectUsable(two);
      one.receive(Span.of(new int[1]), ANY_SOURCE, ANY_TAG);
      sent.await();
    }
  }

  @Case(ranks = 3)
  static void compare(Communicator world) {
    try (Communicator copy = world.duplicate();
        Communicator reversed = world.split(0, -world.rank())) {
      assertThat(world.compare(world)).isEqualTo(Similarity.IDENTICAL);
      assertThat(world.compare(copy)).isEqualTo(Similarity.CONGRUENT);
      assertThat(reversed.compare(copy)).isEqualTo(Similarity.SIMILAR);
      assertThat(world.compare(world.self())).isEqualTo(Similarity.UNEQUAL);
    }
  }

  /** The windows outlive their communicator, and the two halves have made different numbers. */
  @Case(ranks = 5)
  static void windowsUseItsRanks(Communicator world) {
    Communicator half = world.split(world.rank() % 2, -world.rank());
    int right = (half.rank() + 1) % half.size();
    int left = (half.rank() + half.size() - 1) % half.size();
    long fromLeft = half.group().jobRank(left);
    long[] plain = new long[1];
    Span mine = Span.of(new long[] {world.rank()});
    try (Window allocated = half.allocateWindow(LONG, 2);
        Window created = world.rank() % 2 == 0 ? half.createWindow(Span.of(plain)) : null;
        Window everyone = world.allocateWindow(LONG, 1)) {
      half.close();
      allocated.fence();
      allocated.put(mine, right, 0);
      allocated.fence();
      assertThat(allocated.memory().get(JAVA_LONG, 0)).isEqualTo(fromLeft);
      try (Epoch _ = everyone.lockShared(0)) {
        assertThat(everyone.fetchAndAdd(0, 0, 1)).isBetween(0L, 4L);
      }
      if (created != null) {
        try (Epoch _ = created.post(left);
            Epoch _ = created.start(right)) {
          created.put(mine, right, 0);
        }
        assertThat(plain).containsExactly(fromLeft);
      }
    }
  }

  @Case(ranks = 3)
  static void mistakes(Communicator world) {
    ErrorKind kind = ErrorKind.COMMUNICATOR;
    Communicator pair = world.split(world.rank() / 2, 0);
    if (world.rank() == 0) {
      expectRefusal(ErrorKind.RANK, () -> pair.send(Span.empty(), 2, 0), 2);
      expectFailure(world, kind, "split", () -> world.split(-7, 0), -7);
      expectRefusal(kind, () -> pair.create(world.group()));
      expectRefusal(kind, () -> pair.createGroup(world.group(), 0));
      expectRefusal(ErrorKind.TAG, () -> pair.createGroup(pair.group(), -5), -5);
      expectFailure(world, kind, "merge", () -> world.merge(true));
      expectFailure(world, kind, "close", () -> world.close());
      expectRefusal(kind, world.self()::close);
    }
    expectUsable(pair);
    pair.close();
    pair.close();
    expectRefusal(ErrorKind.CLOSED, () -> pair.send(Span.empty(), 0, 0));
    expectRefusal(ErrorKind.CLOSED, () -> pair.receive(Span.empty(), 0, 0));
    expectRefusal(ErrorKind.CLOSED, pair::barrier);
    expectRefusal(ErrorKind.CLOSED, () -> pair.async().barrier());
    expectRefusal(ErrorKind.CLOSED, pair::duplicate);
    expectUsable(world);
  }
}
