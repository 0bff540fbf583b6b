package io.verbena.conformance;

import io.verbena.Mpi;
import io.verbena.Program;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Turns a hang into a failure that shows where every thread stands. */
final class Watchdog {
  static final String PATIENCE_PROPERTY = "patienceSeconds";
  static final Duration PATIENCE = Duration.ofSeconds(Long.getLong(PATIENCE_PROPERTY, 120));

  private Watchdog() {}

  static void runInThreads(int ranks, Map<String, String> settings, Program program)
      throws Throwable {
    FutureTask<Void> job = new FutureTask<>(() -> Mpi.runInThreads(ranks, settings, program), null);
    Thread.ofPlatform().daemon().start(job);
    try {
      job.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException failure) {
      throw failure.getCause();
    } catch (TimeoutException hang) {
      throw new AssertionError("the job hangs\n" + threadDump(), hang);
    }
  }

  /** Ends this JVM, unless the result is closed in time. */
  static AutoCloseable haltIfHung(String name) {
    Runnable alarm =
        () -> {
          System.err.println(name + " hangs\n" + threadDump());
          // Lets the other ranks print their threads too.
          LockSupport.parkNanos(Duration.ofSeconds(2).toNanos());
          Runtime.getRuntime().halt(1);
        };
    // With the library's name and none of this code, it is not taken for a thread that may send.
    ScheduledExecutorService timer =
        Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("verbena-watchdog").daemon().factory());
    var _ = timer.schedule(alarm, PATIENCE.toSeconds(), TimeUnit.SECONDS);
    return timer::shutdownNow;
  }

  static String threadDump() {
    StringBuilder dump = new StringBuilder();
    Thread.getAllStackTraces()
        .forEach(
            (thread, frames) -> {
              dump.append("%s %s\n".formatted(thread.getName(), thread.getState()));
              Stream.of(frames).limit(20).forEach(frame -> dump.append("    " + frame + "\n"));
            });
    return dump.toString();
  }
}
