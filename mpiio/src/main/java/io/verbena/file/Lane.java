package io.verbena.file;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs tasks in order on a thread of its own, which starts with the first. Any thread may call. */
final class Lane {
  /** Never started: it only stands for a thread that owns no arena. */
  static final Thread STRANGER = new Thread(null, null, "verbena-file", 0, false);

  private @Nullable ExecutorService executor;
  private volatile @Nullable Thread thread;
  private volatile CompletableFuture<?> last = CompletableFuture.completedFuture(null);

  synchronized void submit(Runnable task) {
    if (executor == null) {
      executor = Executors.newSingleThreadExecutor(this::newThread);
    }
    last = CompletableFuture.runAsync(task, executor).exceptionally(_ -> null);
  }

  private Thread newThread(Runnable work) {
    Thread made = new Thread(null, work, "verbena-file", 0, false);
    made.setDaemon(true);
    thread = made;
    return made;
  }

  /** Waits for all tasks so far, unless one of them calls, as an error handler may. */
  void drain() {
    if (!Thread.currentThread().equals(thread)) {
      last.join();
    }
  }

  /** The same for a while, and tells whether they have ended. */
  boolean drain(Duration patience) {
    return Thread.currentThread().equals(thread)
        || last.isDone()
        || last.thenApply(_ -> true)
            .completeOnTimeout(false, patience.toNanos(), TimeUnit.NANOSECONDS)
            .join();
  }

  synchronized void stop() {
    if (executor != null) {
      executor.shutdown();
    }
  }
}
