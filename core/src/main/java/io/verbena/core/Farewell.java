package io.verbena.core;

import io.verbena.ErrorKind;
import io.verbena.spi.Threads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A rank's wait for all others to finish too, and its last word on what the program left undone.
 * The process manager's barrier runs on a thread of its own, so that this is a wait like any other.
 */
final class Farewell implements Condition, Runnable {
  /** How long a barrier that is about to end may take, when a rank that has passed it is gone. */
  private static final long GRACE_NANOS = 500_000_000;

  /** All ranks have just been seen alive, so only a death keeps them from the last barrier. */
  private static final Duration LAST_BARRIER = Duration.ofSeconds(30);

  private final Engine engine;
  private final CoreCommunicator world;
  private volatile boolean isOver;
  private volatile @Nullable Thread sleeper;
  private @Nullable RuntimeException failure;

  Farewell(CoreCommunicator world) {
    this.world = world;
    engine = world.engine;
  }

  /**
   * Gives false if an exception is on its way and the others are not coming soon. Then {@link
   * #await} is still to be called.
   */
  boolean begin() {
    engine.lock.enter();
    try {
      // A frame in shared memory has arrived as soon as it is sent.
      engine.echo.begin(route -> route.slot() != Route.SHARED_MEMORY);
      engine.waiting.await(engine.echo, Waiting.FOREVER);
      if (engine.losses.fatal == null) {
        Threads.start("farewell", this);
      }
      return Unwinding.await(this, engine.waiting);
    } finally {
      engine.lock.exit();
    }
  }

  /** Returns when all ranks are here. */
  void await() {
    List<String> messages;
    List<String> requests;
    List<String> failures;
    engine.lock.enter();
    try {
      awaitBarrier();
      if (engine.downBecause != null || engine.losses.areUnsettled()) {
        return;
      }
      while (engine.progress(Engine.BATCH) > 0) {
        Thread.onSpinWait();
      }
      messages = engine.leftovers.messages();
      failures = engine.leftovers.failures();
      requests = Leftovers.requests(engine.pendingOperations());
    } finally {
      engine.lock.exit();
    }
    tell("messages that it never received", messages);
    tell("requests that never completed", requests);
    tell("requests that failed unseen", failures);
  }

  private void awaitBarrier() {
    engine.waiting.await(this, Waiting.FOREVER);
    Fault fatal = engine.losses.fatal;
    if (fatal != null && !engine.waiting.await(() -> isOver, GRACE_NANOS)) {
      throw fatal.inCall(engine.rank, "finish()");
    }
    if (failure != null) {
      throw failure;
    }
  }

  /** A rank may long have waited for other jobs, and the last barrier may have no time for that. */
  void catchUp() {
    if (engine.job.watchesRanks() || needsVote()) {
      return;
    }
    isOver = false;
    Threads.start("farewell", this);
    engine.lock.enter();
    try {
      awaitBarrier();
    } finally {
      engine.lock.exit();
    }
  }

  /** The barrier of a manager that does not watch would wait for the dead. */
  private boolean needsVote() {
    return engine.losses.areSurvived && !engine.job.watchesRanks();
  }

  /** Meets the others again, with the engine down, so that it can notice no death. */
  void awaitLast() {
    if (engine.job.watchesRanks()) {
      engine.job.barrier();
    } else if (!needsVote()) {
      isOver = false;
      sleeper = Thread.currentThread();
      Threads.start("farewell", this);
      for (long end = System.nanoTime() + LAST_BARRIER.toNanos(); !isOver; ) {
        LockSupport.parkNanos(end - System.nanoTime());
        if (!isOver && System.nanoTime() - end > 0) {
          throw new Fault(ErrorKind.PEER_LOST, "another rank has not come to the end of it")
              .inCall(engine.rank, "finish()");
        }
      }
    }
  }

  private void tell(String what, List<String> lines) {
    if (!lines.isEmpty()) {
      System.err.println(
          "verbena: rank %d finishes with %s:\n  %s"
              .formatted(engine.rank, what, String.join("\n  ", lines)));
    }
  }

  @Override
  public void run() {
    try {
      if (needsVote()) {
        Vote.toEnd(world, "finish()", 0).hold();
      } else {
        engine.job.barrier();
      }
    } catch (RuntimeException e) {
      failure = e;
    }
    isOver = true;
    LockSupport.unpark(sleeper);
  }

  @Override
  public boolean isMet() {
    return isOver || engine.losses.fatal != null;
  }

  @Override
  public boolean watch(Thread thread) {
    sleeper = thread;
    return !isOver;
  }
}
