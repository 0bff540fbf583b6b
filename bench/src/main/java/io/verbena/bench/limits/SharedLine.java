package io.verbena.bench.limits;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/** A counter in one cache line, which several processes map. Each has its own, for one thread. */
public final class SharedLine {
  /** After so many, the other process is waiting for a core, perhaps this one. */
  private static final int PATIENT_SPINS = 1000;

  private static final VarHandle WORD = JAVA_LONG.varHandle();

  private final MemorySegment line;
  private final int rank;
  private final int ranks;
  private long turns;

  /** The line starts as zero. */
  public SharedLine(MemorySegment line, int rank, int ranks) {
    this.line = line;
    this.rank = rank;
    this.ranks = ranks;
  }

  /** Spins until the counter comes round to this process, and passes it on. */
  @SuppressWarnings("ThreadPriorityCheck") // The peer is another process, which no lock reaches.
  public void pass() {
    long mine = ranks * turns++ + rank;
    for (long spins = 0; (long) WORD.getAcquire(line, 0L) != mine; spins++) {
      if (spins < PATIENT_SPINS) {
        Thread.onSpinWait();
      } else {
        Thread.yield();
      }
    }
    WORD.setRelease(line, 0L, mine + 1);
  }

  /** Counts this process in, and yields until all are. */
  @SuppressWarnings("ThreadPriorityCheck") // Yielding is what is timed.
  public void barrier() {
    long all = ranks * ++turns;
    long arrived = (long) WORD.getAndAdd(line, 0L, 1L) + 1;
    for (; arrived < all; arrived = (long) WORD.getAcquire(line, 0L)) {
      Thread.yield();
    }
  }

  /** Whether every process has had as many turns as this one. It is for when all are at rest. */
  public boolean isLevel() {
    return (long) WORD.getAcquire(line, 0L) == ranks * turns;
  }
}
