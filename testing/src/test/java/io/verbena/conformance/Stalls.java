package io.verbena.conformance;

import static io.verbena.Communicator.ANY_SOURCE;
import static io.verbena.Datatype.LONG;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.verbena.Communicator;
import io.verbena.Mpi;
import io.verbena.MpiException;
import io.verbena.Op;
import io.verbena.Program;
import io.verbena.Request;
import io.verbena.SendMode;
import io.verbena.Span;
import io.verbena.Window;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

/**
 * Jobs that do not move. A verdict depends on every thread of the JVM, so {@link StallTest} gives
 * each of these methods its own: the arguments are a method's name and a configuration.
 */
public final class Stalls {
  private static final String FLAGS = "--stall-seconds 1 --unexpected-limit 64k";
  private static final String HERE = " at Stalls.java:#";

  private Stalls() {}

  public static void main(String[] args) throws Exception {
    Stalls.class
        .getDeclaredMethod(args[0], Configuration.class)
        .invoke(null, Configuration.valueOf(args[1]));
  }

  /** The lines of the report that ends the job, with "#" for each line number. */
  private static List<String> deadlockOf(Configuration configuration, int ranks, Program program) {
    MpiException end =
        catchThrowableOfType(
            MpiException.class,
            () -> Mpi.runInThreads(ranks, configuration.settings(FLAGS), program));
    assertThat(end).hasMessageStartingWith("verbena: deadlock: ");
    return end.getMessage().replaceAll("java:\\d+", "java:#").lines().map(String::strip).toList();
  }

  private static void aside(Workers.Kind kind, Runnable... waits) {
    for (Runnable wait : waits) {
      kind.start(wait).setUncaughtExceptionHandler((_, _) -> {});
    }
  }

  private static Communicator named(Communicator world, String name) {
    Communicator copy = world.duplicate();
    copy.setName(name);
    return copy;
  }

  static void everyKindOfWait(Configuration configuration) {
    Span large = Span.of(new byte[Sizes.LARGE]);
    Program program =
        world -> {
          Communicator halo = named(world, "halo");
          Communicator rows = named(world, "rows");
          halo.barrier();
          Window locked = world.allocateWindow(LONG, 1);
          Window fenced = world.allocateWindow(LONG, 1);
          Window started = world.allocateWindow(LONG, 1);
          if (world.rank() == 0) {
            locked.lockExclusive(2);
          }
          world.barrier();
          if (world.rank() == 0) {
            Request nine = world.async().receive(Span.empty(), 1, 9);
            Request ten = world.async().receive(Span.empty(), 2, 10);
            Request eleven = world.async().receive(Span.empty(), 1, 11);
            world.async().receive(Span.empty(), 2, 12);
            world.send(large, 2, 13, SendMode.BUFFERED);
            aside(
                Workers.Kind.PLATFORM,
                () -> world.probe(ANY_SOURCE, 8),
                () -> Request.waitAny(nine, ten),
                () -> eleven.toFuture().thenApply(Object::toString).join(),
                () -> world.flushBufferedSends(),
                () -> halo.allReduceLong(1, Op.SUM));
            world.receive(Span.empty(), 1, 7);
          } else if (world.rank() == 1) {
            world.send(Span.of(new int[10]), 0, 70);
            halo.send(Span.empty(), 0, 7);
            halo.send(Span.empty(), 0, 7);
            aside(
                Workers.Kind.PLATFORM,
                () -> locked.lockExclusive(2),
                () -> fenced.fence(),
                () -> started.start(2),
                () -> rows.split(0, 0));
            aside(Workers.Kind.VIRTUAL, () -> world.objects(String.class).receive(2, 14));
            world.send(Span.empty(), 0, 15, SendMode.SYNCHRONOUS);
          }
        };
    assertThat(deadlockOf(configuration, 3, program))
        .contains(
            "rank 0: receive(source=1, tag=7) on world" + HERE,
            "rank 0: probe(source=ANY_SOURCE, tag=8) on world" + HERE,
            "rank 0: waitAny()"
                + HERE
                + ", waiting for receive(source=1, tag=9) on world"
                + " or receive(source=2, tag=10) on world",
            "rank 0: join()" + HERE + ", waiting for receive(source=1, tag=11) on world",
            "rank 0: flushBufferedSends()" + HERE,
            "rank 0: allReduce(op=SUM) on halo" + HERE,
            "rank 1: lockExclusive()" + HERE + ", waiting for the lock of rank 2",
            "rank 1: fence() on a window" + HERE,
            "rank 1: start()" + HERE + ", waiting for post() on rank 2",
            "rank 1: split() on rows" + HERE,
            "rank 1: receive(source=2, tag=14) on world" + HERE,
            "rank 1: send(destination=0, tag=15) on world" + HERE,
            "rank 2: finish()",
            "rank 0: message(source=1, tag=70) of 10 INT on world",
            "rank 0: message(source=1, tag=7) of 0 BYTE on halo, and 1 more like it",
            "rank 0: receive(source=2, tag=12) on world",
            "rank 2: message(source=0, tag=13) of " + Sizes.LARGE + " BYTE on world")
        .anyMatch(line -> line.startsWith("cycle: rank "));
  }

  /** Idle pools, timers and carriers are left behind, and none of them can act. */
  static void aRingAfterParallelWork(Configuration configuration) throws Exception {
    assertThat(IntStream.range(0, 10_000).parallel().sum()).isPositive();
    ThreadFactory daemons = Thread.ofPlatform().daemon().factory();
    for (ExecutorService pool :
        List.of(
            Executors.newCachedThreadPool(daemons),
            Executors.newScheduledThreadPool(1, daemons),
            Executors.newVirtualThreadPerTaskExecutor())) {
      pool.submit(() -> sleep(Duration.ofMillis(1))).get();
    }
    assertThat(
            deadlockOf(
                configuration, 6, world -> world.receive(Span.empty(), (world.rank() + 1) % 6, 0)))
        .endsWith(
            "ranks 0-5: receive(source=*, tag=0) on world" + HERE + ", where * is 1, 2, 3, 4, 5, 0",
            "cycle: rank 0 waits for 1, which waits for 2, which waits for 3, which waits for 4,"
                + " which waits for 5, which waits for 0");
  }

  static void aFloodAndAnEarlyFinish(Configuration configuration) {
    Program program =
        world -> {
          switch (world.rank()) {
            case 0 -> {
              while (true) {
                world.send(Span.of(new byte[1000]), 1, 1);
              }
            }
            case 1 -> world.barrier();
            case 2 -> new CountDownLatch(1).await();
            default -> {}
          }
        };
    assertThat(deadlockOf(configuration, 4, program))
        .contains(
            "rank 0: send(destination=1, tag=1) on world"
                + HERE
                + "; rank 1 holds all that its unexpectedLimit allows",
            "rank 1: barrier() on world" + HERE,
            "rank 2: thread \"rank-#\" is blocked: await()" + HERE,
            "rank 3: finish()")
        .anyMatch(line -> line.endsWith("data of a collective on world that it has not called"));
  }

  /** Rank 0 does something that never ends, but might. The warning then stops the job. */
  private static void expectWarning(Configuration configuration, String hope, Program program) {
    Thread caller = Thread.currentThread();
    AtomicReference<String> warning = new AtomicReference<>();
    PrintStream error = System.err;
    System.setErr(
        new PrintStream(error) {
          @Override
          public void println(String text) {
            warning.set(text);
            caller.interrupt();
          }
        });
    Program both =
        world -> {
          if (world.rank() == 0) {
            program.run(world);
          }
          world.receive(Span.empty(), 1 - world.rank(), 0);
        };
    MpiException end =
        catchThrowableOfType(
            MpiException.class, () -> Mpi.runInThreads(2, configuration.settings(FLAGS), both));
    System.setErr(error);
    assertThat(end).hasCauseInstanceOf(InterruptedException.class);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(warning.get())
        .startsWith("verbena: stall: ")
        .containsSubsequence("rank 1: receive(source=0, tag=0)", "what may yet wake", hope);
  }

  static void waitsThatMayEnd(Configuration configuration) {
    expectWarning(
        configuration,
        "a wait has a timeout",
        world -> world.async().receive(Span.empty(), 1, 1).await(Duration.ofHours(1)));
    expectWarning(
        configuration,
        "a future is pending",
        world -> world.job().requestOf(new CompletableFuture<>()));
  }

  static void threadsThatMaySend(Configuration configuration) {
    try (var timer = Executors.newScheduledThreadPool(1)) {
      expectWarning(
          configuration,
          "pool-#-thread-#",
          _ -> assertThat(timer.schedule(() -> {}, 1, HOURS).isDone()).isFalse());
      timer.shutdownNow();
    }
    expectWarning(
        configuration,
        "sleeps, or waits with a timeout",
        _ -> aside(Workers.Kind.VIRTUAL, () -> sleep(Duration.ofHours(1))));
  }

  /** Each of two threads mostly waits for the other. Nothing at all may be printed. */
  static void aRankThatComputes(Configuration configuration) {
    long end = System.nanoTime() + Duration.ofSeconds(4).toNanos();
    Program program =
        world -> {
          if (world.rank() == 0) {
            try (ExecutorService pool = Executors.newSingleThreadExecutor()) {
              while (System.nanoTime() - end < 0) {
                pool.submit(() -> {}).get();
              }
            }
          }
          world.barrier();
        };
    Mpi.runInThreads(2, configuration.settings(FLAGS), program);
  }

  static void anUntidyFinish(Configuration configuration) {
    Mpi.runInThreads(
        2,
        configuration.settings(""),
        world -> {
          try (Communicator early = named(world, "early")) {
            if (world.rank() == 0) {
              early.send(Span.empty(), 1, 1);
            }
          }
          for (int reuse = 0; reuse < 100; reuse++) {
            world.duplicate().close();
          }
          if (world.rank() == 1) {
            world.matchedProbe(0, 2);
            world.async().receive(Span.empty(), 0, 3);
            world.async().receive(Span.of(new int[1]), 0, 4);
          } else {
            world.send(Span.of(new long[1]), 1, 2);
            // Sent last of all, so that they are still under way.
            sleep(Duration.ofMillis(100));
            IntStream.range(0, 500).forEach(_ -> world.send(Span.of(new int[2]), 1, 4));
          }
        });
  }

  private static void sleep(Duration time) {
    try {
      Thread.sleep(time);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
