package io.verbena.verbs;

import io.verbena.spi.Memory;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Lends a rank's few rings to the peers that are busy now, since every poll must look at each one
 * that is lent.
 */
final class Rings {
  static final int MOST = 16;

  private final Slabs slabs;
  private final Runnable onLent;
  private final ArrayDeque<Ring> free = new ArrayDeque<>(MOST);
  private int made;
  private boolean wasRefused;

  /** Frames count towards being busy only within one period. */
  private int period;

  Rings(Slabs slabs, Runnable onLent) {
    this.slabs = slabs;
    this.onLent = onLent;
  }

  @Nullable Ring lend() {
    if (free.isEmpty() && made < MOST && !wasRefused) {
      make();
    }
    Ring ring = free.pollLast();
    if (ring != null) {
      onLent.run();
    }
    return ring;
  }

  private void make() {
    Slabs.Slab slab = slabs.tryAllocate(Ring.BYTES, Abi.LOCAL_WRITE | Abi.REMOTE_WRITE);
    wasRefused = slab == null;
    if (slab != null) {
      free.add(new Ring(slab.address(), slab.region().remoteKey()));
      made++;
    }
  }

  /** It is all zeroes, and no write to it is under way. */
  void takeBack(Ring ring) {
    free.add(ring);
  }

  /** Takes back the ring of a connection that has been destroyed. */
  void salvage(Ring ring) {
    Memory.ALL.asSlice(ring.address(), Ring.BYTES).fill((byte) 0);
    takeBack(ring);
  }

  boolean anyIsLent() {
    return free.size() < made;
  }

  int period() {
    return period;
  }

  void startPeriod() {
    period++;
    wasRefused = false;
  }
}
