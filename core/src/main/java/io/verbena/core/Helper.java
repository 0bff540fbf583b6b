package io.verbena.core;

import io.verbena.spi.Threads;
import java.util.concurrent.locks.LockSupport;

/**
 * The thread that makes progress while the program does not. As long as the program polls, it only
 * glances at a counter each tick. Once the program computes, or all its threads are parked, it
 * takes over, and is the one thread that sleeps on the transport.
 */
final class Helper implements Runnable {
  private static final long TICK_NANOS = 1_000_000;

  /** When ranks outnumber cores, each tick takes a core from one, and upsets their turns. */
  private static final long CROWDED_TICK_NANOS = 4_000_000;

  /** Within a long transfer the next fragment is nearer than a sleep and a wake-up would be. */
  private static final long LINGER_NANOS = 30_000;

  private final Engine engine;
  final Thread thread = Threads.background("progress", this);
  private volatile boolean summoned;
  private volatile boolean stopped;
  private volatile boolean asleep;

  Helper(Engine engine) {
    this.engine = engine;
  }

  void start() {
    thread.start();
  }

  /** Asks it to take over now. */
  void summon() {
    summoned = true;
    LockSupport.unpark(thread);
  }

  /** Called under the lock as the program leaves: a sleep would miss what it has left behind. */
  void onProgramLeaving() {
    if (asleep && (engine.lock.isBiased() || engine.hasWorkAtHand())) {
      asleep = false;
      engine.routes.wake();
    }
  }

  /** Returns once it has ended. The engine is down already, so no new sleep can begin. */
  void stop() {
    stopped = true;
    LockSupport.unpark(thread);
    engine.routes.wake();
    Threads.join(thread);
    engine.vigil.stop();
  }

  @Override
  public void run() {
    engine.lock.allowBias();
    engine.vigil.start();
    while (!stopped) {
      int polls = engine.pollsSoFar();
      if (!summoned) {
        LockSupport.parkNanos(engine.waiting.isCrowded() ? CROWDED_TICK_NANOS : TICK_NANOS);
      }
      if (summoned || (engine.pollsSoFar() == polls && !engine.lock.seemsHeld())) {
        standIn();
      }
    }
  }

  /** Makes progress until the program is back. */
  private void standIn() {
    int polls = engine.pollsSoFar();
    long lingerUntil = System.nanoTime();
    boolean programIsBack;
    do {
      boolean sleep = false;
      boolean nap = false;
      engine.lock.enter();
      try {
        if (engine.downBecause != null) {
          stopped = true;
          return;
        }
        programIsBack = !summoned && engine.pollsSoFar() != polls;
        summoned = false;
        if (engine.progress(Engine.BATCH) > 0) {
          lingerUntil = System.nanoTime() + (engine.waiting.isCrowded() ? 0 : LINGER_NANOS);
        } else if (!programIsBack && System.nanoTime() - lingerUntil >= 0) {
          nap = !engine.boards.announceSleep();
          engine.routes.prepareSleep();
          sleep = engine.progress(Engine.BATCH) == 0 && engine.downBecause == null && !nap;
          asleep = sleep;
        }
        polls = engine.pollsSoFar();
      } finally {
        engine.lock.exitInBackground();
      }
      if (sleep) {
        engine.routes.sleep();
        asleep = false;
      } else if (nap) {
        LockSupport.parkNanos(LINGER_NANOS);
      } else if (engine.lock.isWanted()) {
        Thread.yield();
      }
    } while (summoned || !(programIsBack || engine.lock.isBiased()));
  }
}
