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

  /** Collective, as is {@link #close}. */
  SharedPointer(Team team) {
    window = team.ranks.allocateWindow(Datatype.LONG, team.rank == HOME ? 1 : 0);
    epoch = window.lockAll();
  }

  /** Gives where it was. */
  long advance(long items) {
    return window.fetchAndAdd(HOME, 0, items);
  }

  long get() {
    return advance(0);
  }

  void set(long item) {
    window.fetchAndOpLong(HOME, 0, item, Op.REPLACE);
  }

  void close() {
    epoch.close();
    window.close();
  }
}
