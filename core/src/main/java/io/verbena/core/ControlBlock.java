package io.verbena.core;

import io.verbena.spi.Memory;

/**
 * The words that guard one rank's part of a window. They lie in its heap, whatever the part does.
 *
 * <pre>
 * | tickets (8) | served (8) | ... | latch (4), on a cache line of its own |
 * </pre>
 *
 * The first two belong to {@link TicketLocks}. A processor holds the latch while it accumulates, so
 * any element and any operation is atomic, and long runs take the ordinary reduction loops.
 */
final class ControlBlock {
  static final int TICKETS = 0;
  static final int SERVED = Long.BYTES;
  static final int BYTES = 2 * Memory.CACHE_LINE;

  private static final int LATCH = Memory.CACHE_LINE;
  private static final int SPINS = 256;

  private ControlBlock() {}

  static void latch(long control) {
    if (Memory.getAndSetInt(control + LATCH, 1) != 0) {
      awaitLatch(control + LATCH);
    }
  }

  /** It is held for microseconds, unless its holder has lost its core. */
  private static void awaitLatch(long latch) {
    for (long spins = 0;
        Memory.getIntAcquire(latch) != 0 || Memory.getAndSetInt(latch, 1) != 0;
        spins++) {
      if (spins < SPINS) {
        Thread.onSpinWait();
      } else {
        Thread.yield();
      }
    }
  }

  static void unlatch(long control) {
    Memory.putIntRelease(control + LATCH, 0);
  }
}
