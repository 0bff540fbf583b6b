package io.verbena.core;

import java.util.concurrent.locks.LockSupport;

/**
 * How a thread of the program waits: it polls, then yields between polls, then parks and leaves the
 * polling to the {@link Helper}. Every method is called with the lock held, and may release it for
 * a while.
 */
final class Waiting {
  static final long FOREVER = Long.MAX_VALUE;

  private static final int QUICK_POLLS = 256;
  private static final int POLLS_PER_CLOCK = 32;
  private static final long SPIN_NANOS = 50_000;

  /** A wake-up takes tens of microseconds, which is little after this long. */
  private static final long YIELD_NANOS = 4_000_000;

  private static final long CROWDED_YIELD_NANOS = 1_000_000;
  private static final long VIRTUAL_SPIN_NANOS = 10_000;
  private static final long UNWATCHED_NANOS = 500_000;

  private final Engine engine;
  private final EngineLock lock;

  /** Whether ranks outnumber cores, so that spinning only delays the peer. */
  private boolean crowded;

  Waiting(Engine engine) {
    this.engine = engine;
    this.lock = engine.lock;
  }

  void setCrowded(boolean isCrowded) {
    crowded = isCrowded;
  }

  boolean isCrowded() {
    return crowded;
  }

  /**
   * @param budget how many frames to take at a time: more than are awaited would only be copied
   *     aside
   */
  void finish(Operation operation, int budget) {
    engine.releaseHeldFrames();
    int left = crowded ? 1 : QUICK_POLLS;
    while (operation.isPending()) {
      if (left-- == 0 || lock.isWanted()) {
        await(operation, FOREVER);
        return;
      }
      engine.progress(budget);
    }
  }

  /** Tells whether the condition was met in time. With no time, it takes what has arrived. */
  boolean await(Condition condition, long nanos) {
    engine.releaseHeldFrames();
    if (condition.isMet()) {
      return true;
    }
    if (nanos <= 0) {
      if (engine.progress(Engine.BATCH) == 0) {
        engine.inquiries.onFruitlessTest();
      }
      return condition.isMet();
    }
    long start = System.nanoTime();
    long lastWork = start;
    while (true) {
      boolean worked = false;
      for (int polls = crowded ? 1 : POLLS_PER_CLOCK; polls > 0; polls--) {
        if (engine.progress(1) > 0) {
          if (condition.isMet()) {
            return true;
          }
          worked = true;
        }
      }
      long now = System.nanoTime();
      if (now - start >= nanos) {
        return condition.isMet();
      }
      lastWork = worked ? now : lastWork;
      rest(condition, now - lastWork, nanos - (now - start));
      if (condition.isMet()) {
        return true;
      }
    }
  }

  private void rest(Condition condition, long idle, long timeLeft) {
    long parkAfter = crowded ? CROWDED_YIELD_NANOS : YIELD_NANOS;
    if (idle > (Thread.currentThread().isVirtual() ? VIRTUAL_SPIN_NANOS : parkAfter)) {
      park(condition, timeLeft);
    } else if (idle > (crowded ? 0 : SPIN_NANOS) || lock.isWanted()) {
      lock.exit();
      Thread.yield();
      lock.enter();
    }
  }

  private void park(Condition condition, long timeLeft) {
    if (condition.isMet()) {
      return;
    }
    Thread thread = Thread.currentThread();
    long nanos = condition.watch(thread) ? timeLeft : Math.min(timeLeft, UNWATCHED_NANOS);
    nanos = Math.min(nanos, engine.inquiries.sweep());
    engine.helper.summon();
    lock.exit();
    // A set interrupt would turn every park into a spin.
    boolean interrupted = Thread.interrupted();
    if (nanos > FOREVER / 2) {
      LockSupport.park(condition);
    } else {
      LockSupport.parkNanos(condition, nanos);
    }
    lock.enter();
    condition.unwatch(thread);
    if (interrupted) {
      thread.interrupt();
    }
  }
}
