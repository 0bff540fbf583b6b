package io.verbena.core;

import io.verbena.spi.Threads;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A rank's wait for all others to finish too, and its last word on what the program left undone.
 * The process manager's barrier runs on a thread of its own, so that this is a wait like any other.
 */
final class Farewell implements Condition, Runnable {
  private final Engine engine;
  private volatile boolean isOver;
  private volatile @Nullable Thread sleeper;
  private @Nullable RuntimeException failure;

  Farewell(Engine engine) {
    this.engine = engine;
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
      Threads.start("farewell", this);
      return Unwinding.await(this, engine.waiting);
    } finally {
      engine.lock.exit();
    }
  }

  /** Returns when all ranks are here. */
  void await() {
    List<String> messages;
    List<String> requests;
    engine.lock.enter();
    try {
      engine.waiting.await(this, Waiting.FOREVER);
      if (failure != null) {
        throw failure;
      }
      if (engine.downBecause != null) {
        return;
      }
      while (engine.progress(Engine.BATCH) > 0) {
        Thread.onSpinWait();
      }
      messages = Leftovers.messages(engine);
      requests = Leftovers.requests(engine.pendingOperations());
    } finally {
      engine.lock.exit();
    }
    tell("messages that it never received", messages);
    tell("requests that never completed", requests);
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
      engine.job.barrier();
    } catch (RuntimeException e) {
      failure = e;
    }
    isOver = true;
    LockSupport.unpark(sleeper);
  }

  @Override
  public boolean isMet() {
    return isOver;
  }

  @Override
  public boolean watch(Thread thread) {
    sleeper = thread;
    return !isOver;
  }
}
