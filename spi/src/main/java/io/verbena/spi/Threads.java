package io.verbena.spi;

/** The library's own threads. Any thread may call. */
public final class Threads {
  private Threads() {}

  /** An unstarted daemon. Its name tells it from the program's threads. */
  public static Thread background(String role, Runnable task) {
    Thread thread = new Thread(null, task, "verbena-" + role, 0, false);
    thread.setDaemon(true);
    return thread;
  }

  /** Starts a {@link #background} thread. */
  public static Thread start(String role, Runnable task) {
    Thread thread = background(role, task);
    thread.start();
    return thread;
  }

  /** Waits for a thread to end, through any interrupt, which stays set. */
  public static void join(Thread thread) {
    join(thread, () -> {});
  }

  public static void join(Thread thread, Runnable onInterrupt) {
    boolean interrupted = false;
    while (thread.isAlive()) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        interrupted = true;
        onInterrupt.run();
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
