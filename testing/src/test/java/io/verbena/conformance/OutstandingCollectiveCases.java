package io.verbena.conformance;

import static io.verbena.Datatype.LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Collectives;
import io.verbena.Communicator;
import io.verbena.Op;
import io.verbena.PersistentRequest;
import io.verbena.Request;
import io.verbena.Span;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Collectives as requests: many at once, started again, and left unattended. */
final class OutstandingCollectiveCases {
  private OutstandingCollectiveCases() {}

  private static List<CollectiveTrial> trials(
      Communicator world, Buffers buffers, int seed, int... sizes) {
    List<CollectiveTrial> trials = new ArrayList<>();
    for (int bytes : sizes) {
      for (Collective collective : Collective.of(world)) {
        trials.add(new CollectiveTrial(world, buffers, collective, bytes, seed + trials.size()));
      }
    }
    return Effort.sample(trials);
  }

  /** Ranks wait for them in different orders, with blocking collectives in between. */
  @Case(ranks = {2, 3, 8})
  static void manyAtOnce(Communicator world, Buffers buffers) {
    List<CollectiveTrial> trials =
        trials(world, buffers, world.size(), 8, 150_000 / world.size(), 200);
    List<Request> requests = new ArrayList<>();
    for (CollectiveTrial trial : trials) {
      trial.fill();
      Start start = Cycle.pick(Start.values(), requests.size());
      requests.add(start.collective(world, trial::call));
      if (requests.size() % 10 == 0) {
        requests.add(start.collective(world, Collectives::barrier));
        assertThat(world.allReduceLong(world.rank(), Op.MAX)).isEqualTo(world.size() - 1);
      }
    }
    Collections.shuffle(requests, new Random(world.rank()));
    requests.forEach(Request::await);
    trials.forEach(CollectiveTrial::verify);
  }

  /** One rank starts them all before the others start any. */
  @Case(ranks = {2, 3})
  static void thousandsAtOnce(Communicator world) {
    long[] sums = new long[Effort.rounds(3000)];
    Request[] requests = new Request[sums.length];
    if (world.rank() > 0) {
      world.receive(Span.empty(), world.rank() - 1, 0);
    }
    for (int index = 0; index < sums.length; index++) {
      sums[index] = index;
      requests[index] = world.async().allReduce(Span.of(sums, index, 1), Op.SUM);
    }
    if (world.rank() < world.size() - 1) {
      world.send(Span.empty(), world.rank() + 1, 0);
    }
    Request.waitAll(requests);
    for (int index = 0; index < sums.length; index++) {
      assertThat(sums[index]).isEqualTo((long) index * world.size());
    }
  }

  /** MPI orders only their making. Each run sees fresh data. */
  @Case(ranks = {2, 5})
  static void persistentOnesStartInAnyOrder(Communicator world, Buffers buffers) {
    List<CollectiveTrial> trials = trials(world, buffers, 500, 16, 150_000 / world.size());
    List<PersistentRequest> requests = new ArrayList<>();
    trials.forEach(trial -> requests.add(Forwarding.request(world.persistent(), trial::call)));
    requests.add(world.persistent().barrier());
    Random own = new Random(world.rank());
    for (int run = 0; run < 3; run++) {
      trials.forEach(CollectiveTrial::fill);
      Collections.shuffle(requests, own);
      for (int index = 0; index < requests.size(); index++) {
        if (index == world.rank() % requests.size()) {
          assertThat(world.allReduceLong(run, Op.SUM)).isEqualTo((long) run * world.size());
        }
        requests.get(index).start();
      }
      Request.waitAll(requests);
      trials.forEach(CollectiveTrial::verify);
    }
    requests.forEach(PersistentRequest::close);
  }

  /** Only one rank waits, so the others must forward and reduce while they make no call. */
  @Case(ranks = {2, 5})
  static void advanceUnattended(Communicator world, Buffers buffers) throws IOException {
    List<CollectiveTrial> trials = trials(world, buffers, 700, 8, 200_000 / world.size());
    Signal finished = Signal.open(world);
    trials.forEach(CollectiveTrial::fill);
    Request[] requests =
        trials.stream()
            .map(trial -> Start.ASYNC.collective(world, trial::call))
            .toArray(Request[]::new);
    if (world.rank() == world.size() - 1) {
      Request.waitAll(requests);
      finished.raise();
    } else {
      finished.await();
      Request.waitAll(requests);
    }
    trials.forEach(CollectiveTrial::verify);
  }

  @Case(ranks = 3)
  static void futuresComplete(Communicator world, Buffers buffers) {
    Region all = buffers.region(Storage.VERBENA_ARENA, LONG, Layout.CONTIGUOUS, 30_000);
    Span span = (world.rank() == 2 ? all.fill(1) : all).span();
    world.async().broadcast(span, 2).toFuture().thenRun(world::barrier).join();
    all.expect(1);
  }
}
