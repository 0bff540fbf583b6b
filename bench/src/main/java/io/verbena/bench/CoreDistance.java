package io.verbena.bench;

import io.verbena.Communicator;
import io.verbena.bench.limits.SharedLine;
import org.jspecify.annotations.Nullable;

/**
 * Times a bare cache line between the cores of two ranks, without the library. A hypervisor may
 * move those cores near each other or far apart at any moment, and figures taken at different
 * distances cannot be compared.
 */
final class CoreDistance {
  private static final int MOST_TRIPS = 200;

  /** Of a batch, so that short batches are not dwarfed by this. */
  private static final double SECONDS_FOR_A_TRIP = 20e-6;

  private final int trips;
  private final @Nullable SharedLine line;

  /** Collective. It measures only in a job of two ranks on one host that have a core each. */
  CoreDistance(Communicator world, double batchSeconds) {
    trips = Math.clamp((long) (batchSeconds / SECONDS_FOR_A_TRIP), 1, MOST_TRIPS);
    boolean neighbours = world.size() == 2 && Surroundings.isOneHost(world);
    line =
        neighbours && Runtime.getRuntime().availableProcessors() > 1
            ? SharedFile.line(world)
            : null;
  }

  /** Collective. The nanoseconds of one way, or zero. */
  double measure() {
    if (line == null) {
      return 0;
    }
    // After two trips each rank knows that the other is here.
    line.pass();
    line.pass();
    long start = System.nanoTime();
    for (int trip = 0; trip < trips; trip++) {
      line.pass();
    }
    return (System.nanoTime() - start) / (2.0 * trips);
  }
}
