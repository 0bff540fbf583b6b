package io.verbena.conformance;

import io.verbena.Cartesian;
import io.verbena.Communicator;
import io.verbena.PersistentRequest;
import io.verbena.UserOp;
import java.util.ArrayList;
import java.util.List;

/** Repeated collectives allocate nothing on the heap, once the JIT has seen them. */
final class CollectiveAllocationCases {
  private CollectiveAllocationCases() {}

  @Case(needs = Case.Needs.OWN_JVM)
  static void nothingInSteadyState(Communicator world, Buffers buffers) {
    List<AllocationCases.Trial> trials = new ArrayList<>();
    try (Communicator ring =
        world.withTopology(Cartesian.of(new int[] {world.size()}, new boolean[] {true}))) {
      for (Collective collective : Collective.values()) {
        for (int bytes : new int[] {8, 2000, 100_000}) {
          CollectiveTrial trial =
              ofPredefinedOp(ring, buffers, collective, bytes, 100 * trials.size());
          trial.fill();
          PersistentRequest request = Forwarding.request(ring.persistent(), trial::call);
          Runnable both =
              () -> {
                trial.call(ring);
                request.start();
                request.await();
              };
          trials.add(new AllocationCases.Trial(trial.toString(), bytes > 2000 ? 10 : 100, both));
        }
      }
      AllocationCases.expectNoAllocation(world, trials);
    }
  }

  /** A user's function is handed segments, which only the JIT's escape analysis can save. */
  private static CollectiveTrial ofPredefinedOp(
      Communicator ring, Buffers buffers, Collective collective, int bytes, int firstSeed) {
    int seed = firstSeed;
    while (new CollectiveModel(ring, collective, bytes, seed).op instanceof UserOp) {
      seed++;
    }
    return new CollectiveTrial(ring, buffers, collective, bytes, seed);
  }
}
