package io.verbena.file;

import io.verbena.Datatype;
import io.verbena.Epoch;
import io.verbena.Op;
import io.verbena.Window;

/** A count of items in a window on rank 0, which any rank moves without its help. */
final class SharedPointer {
  private static final int HOME = 0;

  private final Window window;
  private final Epoch epoch;

  /** The item that a count of zero stands for. */
  private final long start;

  /** Collective, as is {@link #close}. It succeeds on all living ranks, or on none. */
  SharedPointer(Team team, long start) {
    this.start = start;
    window = team.ranks.allocateWindow(Datatype.LONG, team.rank == HOME ? 1 : 0);
    epoch = window.lockAll();
  }

  /** Gives where it was. */
  long advance(long items) {
    return start + window.fetchAndAdd(HOME, 0, items);
  }

  long get() {
    return advance(0);
  }

  void set(long item) {
    window.fetchAndOpLong(HOME, 0, item - start, Op.REPLACE);
  }

  void close() {
    try (window) {
      epoch.close();
    }
  }
}
