package io.verbena.core;

import java.util.ArrayList;
import java.util.List;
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
  private static final long RIVALLED_SPIN_NANOS = 500_000;
  private static final long BRIEF_SPIN_NANOS = 10_000;
  private static final long UNWATCHED_NANOS = 500_000;
  private static final long FIRST_PAUSE_NANOS = 1_000;
  private static final long LONGEST_PAUSE_NANOS = 200_000;

  private final Engine engine;
  private final EngineLock lock;
  private final Fifo<Waiter> waiters = new Fifo<>();
  private final Spares<Waiter> spares = new Spares<>();
  private final Rivalry rivalry = new Rivalry();
  private final List<Thread> inquirers = new ArrayList<>();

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
    Waiter waiter = null;
    try {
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
        long idle = now - lastWork;
        boolean isRivalled = rivalry.isOn(now);
        boolean parks = idle > parkAfter(condition, isRivalled);
        if (parks || (!isRivalled && idle > (crowded ? 0 : SPIN_NANOS)) || lock.isWanted()) {
          // Only a thread that lets go of the lock can be seen to wait.
          waiter = waiter != null ? waiter : enrol(condition, nanos);
          rest(waiter, parks, nanos - (now - start));
          if (!parks && !crowded) {
            rivalry.onYield(now, System.nanoTime());
          }
        }
        if (condition.isMet()) {
          return true;
        }
      }
    } finally {
      if (waiter != null) {
        dismiss(waiter);
      }
    }
  }

  /**
   * Waits for what only asking a peer reveals. To a report it is one wait, however often the
   * condition asks and waits for an answer.
   */
  void inquire(Condition condition) {
    Waiter waiter = enrol(condition, FOREVER);
    inquirers.add(waiter.thread);
    try {
      for (long pause = FIRST_PAUSE_NANOS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_NANOS)) {
        await(() -> engine.downBecause != null, pause);
        long echo = engine.echo.number();
        if (engine.downBecause != null || condition.isMet()) {
          return;
        }
        waiter.lookedAt = echo;
      }
    } finally {
      inquirers.remove(waiter.thread);
      dismiss(waiter);
    }
  }

  /** The threads that wait now, the longest first. */
  List<Waiter> waiters() {
    List<Waiter> all = new ArrayList<>();
    for (Waiter waiter = waiters.first(); waiter != null; waiter = waiters.after(waiter)) {
      all.add(waiter);
    }
    return all;
  }

  private Waiter enrol(Condition condition, long nanos) {
    Waiter waiter = spares.take();
    waiter = waiter != null ? waiter : new Waiter();
    waiter.thread = Thread.currentThread();
    waiter.condition = condition;
    waiter.nanos = nanos;
    waiter.isWatched = false;
    if (!inquirers.contains(waiter.thread)) {
      waiters.add(waiter);
      engine.moves++;
    }
    return waiter;
  }

  private void dismiss(Waiter waiter) {
    if (waiter.fifo != null) {
      waiters.remove(waiter);
      engine.moves++;
    }
    waiter.thread = engine.helper.thread;
    waiter.condition = Waiter.NOTHING;
    spares.give(waiter);
  }

  private long parkAfter(Condition condition, boolean isRivalled) {
    if (Thread.currentThread().isVirtual() || condition instanceof Farewell) {
      return BRIEF_SPIN_NANOS;
    }
    return crowded ? CROWDED_YIELD_NANOS : isRivalled ? RIVALLED_SPIN_NANOS : YIELD_NANOS;
  }

  private void rest(Waiter waiter, boolean parks, long timeLeft) {
    if (parks) {
      park(waiter, timeLeft);
    } else {
      lock.exit();
      Thread.yield();
      lock.enter();
    }
  }

  private void park(Waiter waiter, long timeLeft) {
    Condition condition = waiter.condition;
    if (condition.isMet()) {
      return;
    }
    Thread thread = waiter.thread;
    waiter.lookedAt = engine.echo.number();
    waiter.isWatched = condition.watch(thread);
    long nanos = waiter.isWatched ? timeLeft : Math.min(timeLeft, UNWATCHED_NANOS);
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
