package io.verbena.testing;

import io.verbena.spi.Threads;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** Interrupts the thread that makes it, unless that thread closes it in time. */
final class Alarm implements AutoCloseable {
  private final Duration limit;
  private final Thread sleeper = Thread.currentThread();

  /** With the library's name and none of this code, its thread is not taken to wake a rank. */
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(task -> Threads.background("alarm", task));

  private boolean isClosed;
  private boolean hasRung;

  /**
   * @param limit zero for none
   * @param jvmOptions those of ranks that are processes, which may have a debugger of their own
   */
  Alarm(Duration limit, List<String> jvmOptions) {
    this.limit = limit;
    if (!limit.isZero() && !isDebugged(jvmOptions)) {
      var _ = timer.schedule(this::ring, TimeUnit.NANOSECONDS.convert(limit), TimeUnit.NANOSECONDS);
    }
  }

  private static boolean isDebugged(List<String> jvmOptions) {
    List<String> own = ManagementFactory.getRuntimeMXBean().getInputArguments();
    return Stream.concat(own.stream(), jvmOptions.stream())
        .anyMatch(option -> option.startsWith("-agentlib:jdwp") || option.startsWith("-Xrunjdwp"));
  }

  private synchronized void ring() {
    if (!isClosed) {
      hasRung = true;
      sleeper.interrupt();
    }
  }

  /**
   * @param lastWords those of the interrupted job, with the report on its ranks
   */
  synchronized void throwIfRung(String lastWords) throws TimeoutException {
    if (hasRung) {
      String seconds = BigDecimal.valueOf(limit.toMillis(), 3).stripTrailingZeros().toPlainString();
      throw new TimeoutException("after its time limit of " + seconds + " s, " + lastWords);
    }
  }

  /** Takes back its own interrupt. */
  @Override
  public synchronized void close() {
    isClosed = true;
    timer.shutdownNow();
    if (hasRung) {
      Thread.interrupted();
    }
  }
}
