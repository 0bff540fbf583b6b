package io.verbena.conformance;

import static io.verbena.Communicator.ANY_SOURCE;
import static io.verbena.Communicator.ANY_TAG;
import static io.verbena.conformance.Checks.expectStatus;
import static io.verbena.conformance.Checks.expectUsable;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.Message;
import io.verbena.Op;
import io.verbena.PersistentRequest;
import io.verbena.Request;
import io.verbena.Span;
import io.verbena.Status;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** The traffic of one communicator never meets that of another, living or closed. */
final class ContextCases {
  private ContextCases() {}

  @Case(ranks = {1, 3})
  static void aLibraryNeverMeetsTheProgram(Communicator world) {
    int right = (world.rank() + 1) % world.size();
    int left = (world.rank() + world.size() - 1) % world.size();
    int[] heard = new int[1];
    Request wildcard = world.async().receive(Span.of(heard), ANY_SOURCE, ANY_TAG);
    try (Communicator library = world.duplicate()) {
      expectUsable(library);
      Request early = library.async().send(Span.of(new int[] {1}), right, 0);
      library.probe(left, 0);
      assertThat(wildcard.test()).isFalse();
      assertThat(world.tryProbe(ANY_SOURCE, ANY_TAG, new Status())).isFalse();
      library.barrier();

      world.send(Span.of(new int[] {2}), right, 0);
      expectStatus(wildcard.await(), left, 0, 4);
      assertThat(heard).containsExactly(2);
      library.receive(Span.of(heard), ANY_SOURCE, ANY_TAG);
      assertThat(heard).containsExactly(1);
      early.await();
    }
  }

  /** Only the collectives of one communicator have an order. */
  @Case(ranks = {2, 3})
  static void collectivesOfManyStartInAnyOrder(Communicator world, Buffers buffers) {
    List<Communicator> copies = Stream.generate(world::duplicate).limit(15).toList();
    List<CollectiveTrial> trials = new ArrayList<>();
    List<Runnable> starts = new ArrayList<>();
    List<Request> requests = new ArrayList<>();
    for (Collective collective : Collective.of(world)) {
      int index = trials.size();
      CollectiveTrial trial =
          new CollectiveTrial(copies.get(index), buffers, collective, 8 << index, index);
      trials.add(trial);
      trial.fill();
      starts.add(() -> requests.add(Start.ASYNC.collective(copies.get(index), trial::call)));
    }
    Collections.shuffle(starts, new Random(world.rank()));
    starts.forEach(Runnable::run);
    requests.forEach(Request::await);
    trials.forEach(CollectiveTrial::verify);
    copies.forEach(Communicator::close);
  }

  @Case(ranks = {2, 3})
  static void threadsUseTheirOwn(Communicator world, Workers.Kind kind) {
    List<Communicator> copies = Stream.generate(world::duplicate).limit(3).toList();
    Workers.run(
        kind,
        copies.size(),
        thread -> {
          try (Communicator own = copies.get(thread)) {
            for (int round = 0; round < Effort.rounds(10); round++) {
              try (Communicator made =
                  round % 2 == 0 ? own.duplicate() : own.split(0, -own.rank())) {
                assertThat(made.allReduceLong(thread, Op.SUM))
                    .isEqualTo((long) thread * own.size());
              }
            }
            CollectiveTrial.sweep(own, Collective.of(own), 100 * thread, 8, 20_000);
          }
        });
  }

  /** Ranks close at different times, so they never have the same numbers free. */
  @Case(ranks = 3)
  static void ranksCloseInTheirOwnTime(Communicator world) {
    List<Communicator> open = new ArrayList<>();
    Random own = new Random(world.rank());
    for (int round = 0; round < Effort.rounds(120); round++) {
      Communicator made = round % 3 == 0 ? world.split(world.rank() / 2, 0) : world.duplicate();
      open.add(made);
      int[] value = {made.rank() == 0 ? round : -1};
      made.broadcast(Span.of(value), 0);
      made.sendReceiveReplace(
          Span.of(value), (made.rank() + 1) % made.size(), 0, ANY_SOURCE, ANY_TAG);
      assertThat(made.allReduceLong(value[0], Op.SUM)).isEqualTo((long) round * made.size());
      while (open.size() > own.nextInt(8)) {
        open.remove(own.nextInt(open.size())).close();
      }
    }
    open.forEach(Communicator::close);
  }

  /** Meanwhile the rank makes and uses others, which must not take the closed one's place. */
  @Case
  static void requestsOutliveAClose(Communicator world, Buffers buffers) {
    Communicator doomed = world.split(0, -world.rank());
    int peer = 1 - doomed.rank();
    Region large = buffers.bytes(300_000);
    int[] small = {7};
    long[] sum = {1 + world.rank()};
    PersistentRequest persistent = doomed.persistent().allReduce(Span.of(sum), Op.SUM);
    doomed.send(Span.of(small), peer, 1);
    Message claimed = doomed.matchedProbe(peer, 1);
    List<Request> requests = new ArrayList<>(List.of(persistent));
    for (int turn = 0; turn < 2; turn++) {
      if (turn == world.rank()) {
        requests.add(
            turn == 0
                ? doomed.async().receive(large.span(), ANY_SOURCE, ANY_TAG)
                : doomed.async().send(large.fill(1).span(), peer, 2));
        requests.add(doomed.async().barrier());
        persistent.start();
        doomed.close();
      }
      try (Communicator successor = world.duplicate()) {
        expectUsable(successor);
      }
    }
    requests.forEach(Request::await);
    large.expect(1);
    assertThat(sum).containsExactly(3);
    persistent.start();
    persistent.await();
    persistent.close();
    assertThat(sum).containsExactly(6);
    expectStatus(claimed.receive(Span.of(new int[1])), peer, 1, 4);
    if (world.rank() == 0) {
      expectStatus(requests.get(1).status(), peer, 2, 300_000);
    }
  }

  /** One message is there before the close, and one is sent after it. */
  @Case
  static void messagesForAClosedOneReachNoSuccessor(Communicator world) {
    Communicator doomed = world.duplicate();
    if (world.rank() == 0) {
      doomed.send(Span.of(new int[1]), 1, 0);
    } else {
      doomed.probe(0, 0);
      doomed.close();
    }
    for (int round = 0; round < 3; round++) {
      try (Communicator successor = world.duplicate()) {
        if (world.rank() == 0) {
          doomed.send(Span.of(new int[1]), 1, 0);
        }
        expectUsable(successor);
      }
    }
    doomed.close();
  }
}
