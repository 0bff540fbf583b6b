package io.verbena.shm;

import io.verbena.spi.Memory;

/**
 * Whether the peer's core shares a cache with this one. Threads move, so now and then it times the
 * fetch of a line that the peer has just written.
 */
final class Distance {
  private static final int LINES_PER_TIMING = 32;

  /** With a reading of the clock, a fetch takes up to 50 ns from a shared cache, else over 130. */
  private static final long NEAR_NANOS = 100;

  private final long nearNanos;
  private int lines;
  private boolean isNear;

  /** The JIT would drop a load whose value went nowhere. */
  @SuppressWarnings("UnusedVariable")
  private long fetched;

  Distance() {
    this(NEAR_NANOS);
  }

  Distance(long nearNanos) {
    this.nearNanos = nearNanos;
  }

  boolean isNear() {
    return isNear;
  }

  /** The peer has written that word, and this core has read nothing near it since. */
  void onFreshLine(long address) {
    if (++lines % LINES_PER_TIMING == 0) {
      long start = System.nanoTime();
      fetched = Memory.getLongAcquire(address);
      isNear = System.nanoTime() - start < nearNanos;
    }
  }
}
