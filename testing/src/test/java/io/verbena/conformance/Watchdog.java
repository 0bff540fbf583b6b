package io.verbena.conformance;

import io.verbena.testing.TestJob;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Turns a hang into a failure that shows where every thread stands. */
final class Watchdog {
  /** Only a hang takes this long. */
  static final int SECONDS = 120;

  static final String PATIENCE_PROPERTY = "patienceSeconds";
  static final Duration PATIENCE = Duration.ofSeconds(Long.getLong(PATIENCE_PROPERTY, SECONDS));

  private Watchdog() {}

  /** Its ranks wait as long as a program's before they are looked at, since the guest is slow. */
  static TestJob job(int ranks) {
    return TestJob.of(ranks).with("--stall-seconds", "auto").withTimeout(PATIENCE);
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
