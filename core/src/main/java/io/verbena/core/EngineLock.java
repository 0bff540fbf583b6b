package io.verbena.core;

import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.memreg.Host;
import io.verbena.spi.Threads;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The engine's one lock, which costs its usual caller two plain stores. Not reentrant.
 *
 * <p>An atomic instruction would wait for earlier stores to reach the peer's cache. So a thread
 * that takes the mutex many times in a row gets the bias: it marks itself inside, then checks that
 * it still has the bias, with no fence between. Any other thread takes the mutex, removes the bias,
 * fences all threads at once, and waits for the mark to clear.
 */
final class EngineLock {
  private static final int TURNS_FOR_BIAS = 32;
  private static final int SPINS = 200;
  private static final long NAP_NANOS = 20_000;
  private static final VarHandle FAVOURED = field("favoured", Thread.class);
  private static final VarHandle INSIDE = field("inside", boolean.class);

  /** Keeps the lock biased while its favourite must not pass. */
  private final Thread nobody = Threads.background("nobody", () -> {});

  private final ReentrantLock mutex = new ReentrantLock();
  private final AtomicInteger contenders = new AtomicInteger();
  private final Runnable beforeUnlock;

  @SuppressWarnings("UnusedVariable") // Reached through FAVOURED.
  private @Nullable Thread favoured;

  @SuppressWarnings("UnusedVariable") // Reached through INSIDE.
  private boolean inside;

  /** The thread that had the bias last. It may be about to write the mark, not knowing yet. */
  private @Nullable Thread formerFavourite;

  private @Nullable Thread forbidden;
  private volatile boolean biasAllowed;
  private boolean heldByMutex;
  private @Nullable Thread previous;
  private int turns;

  /**
   * @param beforeUnlock runs whenever a caller of {@link #exit} is about to release the mutex
   */
  EngineLock(Runnable beforeUnlock) {
    this.beforeUnlock = beforeUnlock;
  }

  private static VarHandle field(String name, Class<?> type) {
    try {
      return MethodHandles.lookup().findVarHandle(EngineLock.class, name, type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(name, e);
    }
  }

  /** Slow, so it is left to a background thread. Until then the lock is a plain mutex. */
  void allowBias() {
    biasAllowed = Host.enableFenceOfAllThreads();
  }

  void enter() {
    Thread current = Thread.currentThread();
    if ((Thread) FAVOURED.getOpaque(this) == current) {
      INSIDE.setOpaque(this, true);
      if ((Thread) FAVOURED.getAcquire(this) == current) {
        return;
      }
      INSIDE.setRelease(this, false);
    }
    enterByMutex();
  }

  void exit() {
    if (heldByMutex) {
      exitByMutex();
    } else {
      INSIDE.setRelease(this, false);
    }
  }

  /** Runs a step with the lock. It is for calls whose speed does not matter. */
  <T> T hold(Supplier<T> step) {
    enter();
    try {
      return step.get();
    } finally {
      exit();
    }
  }

  /** Until {@link #allowReentry}, an attempt of the holder's to enter again throws. */
  void forbidReentry() {
    forbidden = Thread.currentThread();
    FAVOURED.compareAndSet(this, forbidden, nobody);
  }

  void allowReentry() {
    FAVOURED.compareAndSet(this, nobody, forbidden);
    forbidden = null;
  }

  @SuppressWarnings("LockNotBeforeTry")
  private void enterByMutex() {
    if (Thread.currentThread().equals(forbidden)) {
      throw new MpiException(
          ErrorKind.OP, "a function that a collective applies must not call the library");
    }
    contenders.incrementAndGet();
    int spins = SPINS;
    while (spins > 0 && (mutex.isLocked() || !mutex.tryLock())) {
      Thread.onSpinWait();
      spins--;
    }
    if (spins == 0) {
      mutex.lock();
    }
    if (isBiased()) {
      revoke();
    }
    contenders.decrementAndGet();
    heldByMutex = true;
  }

  private void revoke() {
    FAVOURED.setVolatile(this, (Thread) null);
    Host.fenceAllThreads();
    for (int spins = 0; (boolean) INSIDE.getAcquire(this); spins++) {
      if (spins < SPINS) {
        Thread.onSpinWait();
      } else {
        LockSupport.parkNanos(NAP_NANOS);
      }
    }
    turns = 0;
  }

  private void exitByMutex() {
    Thread current = Thread.currentThread();
    turns = current.equals(previous) ? turns + 1 : 0;
    previous = current;
    if (current == formerFavourite) {
      formerFavourite = null;
    }
    if (turns == TURNS_FOR_BIAS) {
      turns = 0;
      if (biasAllowed
          && !isWanted()
          && (formerFavourite == null || formerFavourite.getState() != Thread.State.RUNNABLE)) {
        formerFavourite = current;
        FAVOURED.setRelease(this, current);
      }
    }
    try {
      beforeUnlock.run();
    } finally {
      exitInBackground();
    }
  }

  /** The exit of a thread that must never get the bias. */
  void exitInBackground() {
    heldByMutex = false;
    mutex.unlock();
  }

  /** Whether another thread is waiting to enter. */
  boolean isWanted() {
    return contenders.getOpaque() != 0;
  }

  boolean isBiased() {
    return (Thread) FAVOURED.getOpaque(this) != null;
  }

  /** A guess, from outside the lock. */
  boolean seemsHeld() {
    return mutex.isLocked() || (boolean) INSIDE.getOpaque(this);
  }
}
