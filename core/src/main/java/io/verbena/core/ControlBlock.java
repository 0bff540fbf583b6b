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
  private static final int YIELDS_PER_CHECK = 4096;

  /** What a latch holds while this process has it. */
  private static final int PROCESS = (int) ProcessHandle.current().pid();

  private ControlBlock() {}

  static void latch(long control) {
    if (!Memory.compareAndSetInt(control + LATCH, 0, PROCESS)) {
      awaitLatch(control + LATCH);
    }
  }

  /**
   * It is held for microseconds, unless its holder has lost its core, or its life. Then it is taken
   * over: an accumulate is atomic only for each element, so a death may end it anywhere.
   */
  private static void awaitLatch(long latch) {
    for (long spins = 1; ; spins++) {
      int holder = Memory.getIntAcquire(latch);
      if (holder == 0 && Memory.compareAndSetInt(latch, 0, PROCESS)) {
        return;
      }
      if (spins < SPINS) {
        Thread.onSpinWait();
      } else if (spins % YIELDS_PER_CHECK != 0
          || holder == 0
          || ProcessHandle.of(holder).isPresent()) {
        Thread.yield();
      } else if (Memory.compareAndSetInt(latch, holder, PROCESS)) {
        return;
      }
    }
  }

  static void unlatch(long control) {
    Memory.putIntRelease(control + LATCH, 0);
  }
}
