package io.verbena.collectives;

import org.jspecify.annotations.Nullable;

/**
 * Chooses one rank's algorithms, from values that all ranks agree on, and keeps their plans. One
 * thread at a time may call.
 */
public final class Plans {
  /** Below this many bytes a rank, a ring's extra rounds cost more than its saved traffic. */
  private static final long RING_PART_BYTES = 8 << 10;

  private final int rank;
  private final int size;
  private final Plan barrier;
  private final Plan doubling;
  private final @Nullable Plan[] broadcasts;
  private @Nullable Plan ring;

  public Plans(int rank, int size) {
    this.rank = rank;
    this.size = size;
    barrier = DisseminationBarrier.plan(rank, size);
    doubling = RecursiveDoublingAllReduce.plan(rank, size);
    broadcasts = new Plan[size];
  }

  public Plan barrier() {
    return barrier;
  }

  public Plan broadcast(int root) {
    Plan plan = broadcasts[root];
    if (plan == null) {
      plan = BinomialBroadcast.plan(rank, size, root);
      broadcasts[root] = plan;
    }
    return plan;
  }

  public Plan allReduce(long bytes) {
    if (bytes < RING_PART_BYTES * size) {
      return doubling;
    }
    if (ring == null) {
      ring = RingAllReduce.plan(rank, size);
    }
    return ring;
  }
}
