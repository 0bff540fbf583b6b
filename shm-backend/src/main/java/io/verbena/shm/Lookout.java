package io.verbena.shm;

import io.verbena.spi.Threads;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Notices the end of linked processes, which ring no bell. It has a thread of its own, since a rank
 * may poll for ever and never sleep, and a poll has no time to look.
 */
final class Lookout implements Runnable {
  private static final long PERIOD_NANOS = 250_000_000;

  private final IntConsumer onEnded;
  private final Queue<ShmLink> watched = new ConcurrentLinkedQueue<>();
  private @Nullable Thread thread;
  private volatile boolean isStopped;

  /**
   * @param onEnded is given a peer once, on the lookout's thread
   */
  Lookout(IntConsumer onEnded) {
    this.onEnded = onEnded;
  }

  void watch(ShmLink link) {
    watched.add(link);
    if (thread == null) {
      thread = Threads.start("lookout", this);
    }
  }

  @Override
  public void run() {
    for (LockSupport.parkNanos(PERIOD_NANOS); !isStopped; LockSupport.parkNanos(PERIOD_NANOS)) {
      for (ShmLink link : watched) {
        if (!link.hasEnded() && link.findEnd()) {
          onEnded.accept(link.peer);
        }
      }
    }
  }

  void stop() {
    isStopped = true;
    if (thread != null) {
      LockSupport.unpark(thread);
      Threads.join(thread);
    }
  }
}
