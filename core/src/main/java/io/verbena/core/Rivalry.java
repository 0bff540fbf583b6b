package io.verbena.core;

/**
 * Finds out that another program keeps a rank's core busy. Each yield then costs a whole time
 * slice, whereas a thread that has slept goes first.
 */
final class Rivalry {
  /** A yield that lasts this long has given a turn to a thread that does not yield back. */
  private static final long LOST_TURN_NANOS = 1_000_000;

  /** For so long it may be the JIT, which is worth the turns. */
  private static final long FORBEARANCE_NANOS = 2_000_000_000;

  /** After this a waiter tries a yield again. */
  private static final long VERDICT_NANOS = 200_000_000;

  private long lastLoss = System.nanoTime() - FORBEARANCE_NANOS;
  private long firstLoss = lastLoss;

  void onYield(long start, long end) {
    if (end - start > LOST_TURN_NANOS) {
      firstLoss = start - lastLoss > 2 * VERDICT_NANOS ? start : firstLoss;
      lastLoss = start;
    }
  }

  boolean isOn(long now) {
    return now - lastLoss < VERDICT_NANOS && lastLoss - firstLoss > FORBEARANCE_NANOS;
  }
}
