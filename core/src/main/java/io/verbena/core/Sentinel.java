package io.verbena.core;

import io.verbena.spi.Threads;
import io.verbena.spi.Transport;
import java.util.concurrent.Semaphore;

/**
 * A thread that sleeps on a rank's further transport while the {@link Helper} sleeps on the first,
 * and wakes the helper. Only the helper posts and recalls it.
 */
final class Sentinel implements Runnable {
  private final Transport watched;
  private final Transport first;
  private final Semaphore posted = new Semaphore(0);
  private final Semaphore back = new Semaphore(0);
  private final Thread thread = Threads.background("sentinel", this);
  private volatile boolean recalled;
  private volatile boolean stopped;

  Sentinel(Transport watched, Transport first) {
    this.watched = watched;
    this.first = first;
    thread.start();
  }

  void post() {
    recalled = false;
    posted.release();
  }

  /** Returns when its sleep has ended. A wake that nobody needs would cut the next one short. */
  void recall() {
    recalled = true;
    if (!back.tryAcquire()) {
      watched.wake();
      back.acquireUninterruptibly();
    }
  }

  void stop() {
    stopped = true;
    posted.release();
    Threads.join(thread);
  }

  @Override
  public void run() {
    for (posted.acquireUninterruptibly(); !stopped; posted.acquireUninterruptibly()) {
      watched.sleep();
      boolean hasNews = !recalled;
      back.release();
      if (hasNews) {
        first.wake();
      }
    }
  }
}
