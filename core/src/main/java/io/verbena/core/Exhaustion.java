package io.verbena.core;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.verbena.spi.ProcessManager;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;

/**
 * Ends a process in which any thread has run out of memory, since the others might wait for that
 * thread for ever. In a job that survives, that is this rank's death; otherwise, the job's end.
 */
final class Exhaustion implements Thread.UncaughtExceptionHandler {
  private static final int RESERVE_BYTES = 512 << 10;

  private final ProcessManager manager;
  private final Membership membership;
  private final Thread.@Nullable UncaughtExceptionHandler previous =
      pastFinishedJobs(Thread.getDefaultUncaughtExceptionHandler());
  private final String words;

  /** For when not even the reserve is enough. */
  private final byte[] lastWords;

  private final Runtime runtime = Runtime.getRuntime();

  @SuppressWarnings("UnusedVariable") // Giving it up makes room for the report.
  private byte @Nullable [] reserve = new byte[RESERVE_BYTES];

  Exhaustion(ProcessManager manager, Membership membership) {
    this.manager = manager;
    this.membership = membership;
    words = "rank " + manager.rank() + " ran out of memory";
    lastWords = ("verbena: " + words + "\n").getBytes(US_ASCII);
    rehearse();
  }

  /** The first run of a call links it and sets its classes up, which takes memory. */
  private void rehearse() {
    sayLastWords(0);
    try {
      // It removes nothing, but needs the same class of the JDK's as a halt does.
      runtime.removeShutdownHook(Thread.currentThread());
    } catch (IllegalStateException alreadyShuttingDown) {
      // Then that class is ready.
    }
  }

  /** Or else each job of a process would keep all before it in memory. */
  private static Thread.@Nullable UncaughtExceptionHandler pastFinishedJobs(
      Thread.@Nullable UncaughtExceptionHandler handler) {
    return handler instanceof Exhaustion earlier && earlier.membership.hasLeft()
        ? pastFinishedJobs(earlier.previous)
        : handler;
  }

  static String traceOf(Throwable failure) {
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    return trace.toString().stripTrailing();
  }

  @Override
  public void uncaughtException(Thread thread, Throwable failure) {
    if (failure instanceof OutOfMemoryError shortage && !membership.hasLeft()) {
      end(shortage);
    } else if (previous != null) {
      previous.uncaughtException(thread, failure);
    } else {
      System.err.println("Exception in thread \"" + thread.getName() + "\" " + traceOf(failure));
    }
  }

  /** It does not return, so a second thread cannot halt the JVM before the first has reported. */
  synchronized void end(OutOfMemoryError shortage) {
    reserve = null;
    boolean isReported = false;
    // No catch: even looking up its class may take memory.
    try {
      report(shortage);
      isReported = true;
    } finally {
      try {
        sayLastWords(isReported ? 0 : lastWords.length);
      } finally {
        runtime.halt(1);
      }
    }
  }

  private void report(OutOfMemoryError shortage) {
    String report =
        words + " in thread \"" + Thread.currentThread().getName() + "\": " + traceOf(shortage);
    if (membership.engine.losses.areSurvived) {
      System.err.println("verbena: " + report);
    } else {
      manager.abort(1, report);
    }
  }

  private void sayLastWords(int bytes) {
    System.err.write(lastWords, 0, bytes);
  }
}
