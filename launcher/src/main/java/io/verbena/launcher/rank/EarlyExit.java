package io.verbena.launcher.rank;

import io.verbena.spi.Threads;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A shutdown hook for a rank that ends without finishing. If it exits with 0, Hydra kills the other
 * ranks, says nothing and reports success.
 */
final class EarlyExit implements Runnable {
  /** The program's own hooks start beside this one, and may finish the job. */
  private static final long HOOKS_START_NANOS = 100_000_000;

  private final PmiManager manager;

  EarlyExit(PmiManager manager) {
    this.manager = manager;
  }

  @Override
  public void run() {
    if (manager.hasEnded()) {
      return;
    }
    LockSupport.parkNanos(HOOKS_START_NANOS);
    Map<Thread, StackTraceElement[]> threads = Thread.getAllStackTraces();
    String message = "rank " + manager.rank() + " exited without finishing MPI";
    Thread last = inMethod(threads, "java.lang.Shutdown.shutdown");
    if (last != null) {
      // All of the program's threads have ended, so any that is no daemon is a hook.
      for (Thread thread : threads.keySet()) {
        if (!thread.isDaemon() && !thread.equals(last)) {
          Threads.join(thread);
        }
      }
      if (!manager.hasEnded()) {
        manager.abort(1, message);
      }
    } else if (inMethod(threads, "java.lang.Runtime.exit") != null
        && inMethod(threads, "io.verbena.core.Membership.finish") == null
        && !manager.hasEnded()) {
      // An abort would replace the program's exit code, which a hook cannot see.
      System.err.println("verbena: " + message);
    }
  }

  private static @Nullable Thread inMethod(Map<Thread, StackTraceElement[]> threads, String name) {
    for (Map.Entry<Thread, StackTraceElement[]> thread : threads.entrySet()) {
      for (StackTraceElement frame : thread.getValue()) {
        if (name.equals(frame.getClassName() + "." + frame.getMethodName())) {
          return thread.getKey();
        }
      }
    }
    return null;
  }
}
