package io.verbena.stalls;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.stalls.Bystander.Doing;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Holds this JDK's threads to what the verdicts assume of them. */
@Timeout(60)
class BystanderTest {
  private static ThreadFactory named(String name) {
    return Thread.ofPlatform().name(name).daemon().factory();
  }

  /** Waits until a thread whose name ends so is judged so. */
  private static void expect(String name, Doing doing) throws InterruptedException {
    while (Bystander.all().stream()
        .noneMatch(thread -> thread.name().endsWith(name) && thread.doing() == doing)) {
      Thread.sleep(5);
    }
  }

  @Test
  void timersMayActOnlyWhileTheyHaveATask() throws Exception {
    Timer timer = new Timer("timer", true);
    expect("timer", Doing.BLOCKED);
    timer.schedule(
        new TimerTask() {
          @Override
          public void run() {}
        },
        HOURS.toMillis(1));
    expect("timer", Doing.TIMED);
    timer.cancel();

    // With a timeout of its own, this one looks most like an idle worker.
    var scheduled = new ScheduledThreadPoolExecutor(0, named("scheduled"));
    scheduled.setKeepAliveTime(2, HOURS);
    var _ = scheduled.schedule(() -> {}, 1, HOURS);
    expect("scheduled", Doing.TIMED);
    scheduled.shutdownNow();

    ForkJoinPool pool = new ForkJoinPool(1);
    String worker = pool.schedule(() -> Thread.currentThread().getName(), 1, MILLISECONDS).get();
    expect(worker, Doing.BLOCKED);
    String scheduler = worker.replaceAll("worker-\\d+", "delayScheduler");
    expect(scheduler, Doing.BLOCKED);
    var _ = pool.schedule(() -> {}, 1, HOURS);
    expect(scheduler, Doing.TIMED);
    pool.shutdownNow();
  }

  @Test
  void anIdleWorkerCannotActButShowsThatItHasRun() throws Exception {
    try (var pool = Executors.newCachedThreadPool(named("cached"))) {
      pool.submit(() -> {}).get();
      expect("cached", Doing.BLOCKED);
      long before = pausesOf("cached");
      pool.submit(() -> {}).get();
      while (pausesOf("cached") == before) {
        Thread.sleep(5);
      }
      assertThat(pausesOf("cached")).isGreaterThan(before);
    }
  }

  private static long pausesOf(String name) {
    return Bystander.all().stream()
        .filter(thread -> thread.name().equals(name))
        .mapToLong(Bystander::pauses)
        .sum();
  }

  @Test
  void inputMayWakeAThreadOfEitherKind() throws Exception {
    Pipe first = Pipe.open();
    Pipe second = Pipe.open();
    Thread reader = named("reader").newThread(reading(first));
    reader.start();
    expect("reader", Doing.OUTSIDE);
    Thread virtual = Thread.startVirtualThread(reading(second));
    expect("Poller", Doing.OUTSIDE);
    reader.interrupt();
    virtual.interrupt();
  }

  private static Runnable reading(Pipe pipe) {
    return new FutureTask<>(() -> pipe.source().read(ByteBuffer.allocate(1)));
  }

  @Test
  void aVirtualThreadShowsInItsCarrier() throws Exception {
    Thread spinner =
        Thread.startVirtualThread(
            () -> {
              while (!Thread.interrupted()) {
                Thread.onSpinWait();
              }
            });
    while (Bystander.all().stream()
        .noneMatch(
            thread -> thread.name().contains("-worker-") && thread.doing() == Doing.RUNNING)) {
      Thread.sleep(5);
    }
    spinner.interrupt();
    assertThat(Bystander.all()).extracting(Bystander::name).doesNotContain("Reference Handler");
  }
}
