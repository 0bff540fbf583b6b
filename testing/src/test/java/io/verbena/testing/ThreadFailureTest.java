package io.verbena.testing;

import static io.verbena.Datatype.LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.verbena.Communicator;
import io.verbena.MpiException;
import io.verbena.Span;
import io.verbena.Window;
import java.io.IOException;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.platform.engine.TestExecutionResult.Status;
import org.junit.platform.launcher.TestIdentifier;
import org.opentest4j.AssertionFailedError;

/** How tests fail whose ranks are threads. */
class ThreadFailureTest {
  private static final Queue<Integer> TIDIED = new ConcurrentLinkedQueue<>();
  private static Results results;

  static class Failing {
    /** It is no rank's, and must not keep a deadlock from being certain. */
    private static final Thread SLEEPER = Thread.ofPlatform().unstarted(Failing::sleep);

    @BeforeAll
    static void startSleeper() {
      SLEEPER.start();
      while (SLEEPER.getState() != Thread.State.TIMED_WAITING) {
        LockSupport.parkNanos(100_000);
      }
    }

    @AfterAll
    static void wakeSleeper() {
      SLEEPER.interrupt();
    }

    private static void sleep() {
      try {
        Thread.sleep(Duration.ofDays(1));
      } catch (InterruptedException woken) {
        // The tests are over.
      }
    }

    @Nested
    class WithCleanUp {
      @MpiTest(ranks = 3)
      void asserts(Communicator world) {
        world.barrier();
        assertEquals("same", world.rank() == 2 ? "other" : "same");
        world.receive(Span.empty(), 2, 0);
      }

      @AfterEach
      void tidy(Communicator world) {
        TIDIED.add(world.rank());
        world.barrier();
      }
    }

    @MpiTest
    void assertsInAWindow(Communicator world) {
      try (Window window = world.allocateWindow(LONG, 1)) {
        assertThat(world.rank()).isZero();
        window.fence();
      }
    }

    @MpiTest
    void throwsChecked(Communicator world) throws IOException {
      if (world.rank() == 1) {
        throw new IOException("no disk");
      }
      world.barrier();
    }

    @MpiTest
    void assumes(Communicator world) {
      assumeTrue(world.rank() == 0);
      world.barrier();
    }

    @MpiTest(
        transports = {"shm", "tcp"},
        ranks = {1, 2})
    void passes(Communicator world) {
      world.barrier();
    }

    @MpiTest(timeoutSeconds = 120)
    void deadlocks(Communicator world) {
      world.receive(Span.empty(), 1 - world.rank(), 7);
    }

    @MpiTest(transports = "tcp")
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void deadlocksInAThreadOfARank(Communicator world) {
      if (world.rank() == 0) {
        Thread.ofPlatform()
            .start(() -> world.probe(1, 8))
            .setUncaughtExceptionHandler((_, _) -> {});
      }
      world.receive(Span.empty(), 1 - world.rank(), 7);
    }

    @MpiTest(timeoutSeconds = 1)
    void takesTooLong(Communicator world) {
      sleep();
    }

    @MpiTest
    void hasNoWorld() {}

    @MpiTest(jvmOptions = "-Xmx1g")
    void hasJvmOptions(Communicator world) {}

    @MpiTest(settings = "--eager-limt=1")
    void misspellsASetting(Communicator world) {}

    @MpiTest(settings = "--survive")
    void givesNoValue(Communicator world) {}

    @MpiTest(ranks = 0)
    void hasNoRanks(Communicator world) {}
  }

  @BeforeAll
  static void runThem() {
    results = new Results(Failing.class);
  }

  @Test
  void anAssertionKeepsItsValuesAndItsStackAndNamesItsRank() {
    AssertionFailedError error = (AssertionFailedError) results.thrownBy("asserts");
    assertThat(error).hasMessage("rank 2 of 3: expected: <same> but was: <other>");
    assertThat(error.getExpected().getValue()).isEqualTo("same");
    assertThat(error.getActual().getValue()).isEqualTo("other");
    assertThat(error.getStackTrace()).anyMatch(frame -> frame.getMethodName().equals("asserts"));
    assertThat(error).hasNoCause().hasNoSuppressedExceptions();
    assertThat(TIDIED).containsExactlyInAnyOrder(0, 1, 2);
  }

  @Test
  void theMismatchThatAnAssertionCausesDoesNotHideIt() {
    assertThat(results.thrownBy("assertsInAWindow"))
        .isInstanceOf(AssertionError.class)
        .hasMessageStartingWith("rank 1 of 2: ");
  }

  @Test
  void anExceptionKeepsItsType() {
    assertThat(results.thrownBy("throwsChecked"))
        .isExactlyInstanceOf(IOException.class)
        .hasMessage("no disk")
        .hasStackTraceContaining("thrown on rank 1 of 2");
  }

  @Test
  void oneRanksAssumptionSkipsTheTest() {
    assertThat(results.of("assumes").getStatus()).isEqualTo(Status.ABORTED);
  }

  @Test
  void otherTestsPassMeanwhileUnderTheirNames() {
    results.expectPassed("passes");
    assertThat(results.runsOf("passes"))
        .map(TestIdentifier::getDisplayName)
        .containsExactlyInAnyOrder(
            "1 rank over shm", "1 rank over tcp", "2 ranks over shm", "2 ranks over tcp");
  }

  @Test
  void aDeadlockFailsWithTheReport() {
    assertThat(results.thrownBy("deadlocks"))
        .isInstanceOf(MpiException.class)
        .hasMessageStartingWith("verbena: deadlock: ")
        .hasMessageContainingAll(
            "rank 0: receive(source=1, tag=7) on world at ThreadFailureTest.java:", "cycle: ");
    assertThat(results.thrownBy("deadlocksInAThreadOfARank"))
        .hasMessageContainingAll("deadlock: ", "rank 0: probe(source=1, tag=8)");
  }

  @Test
  void aTimeoutTellsWhatTheRanksDo() {
    assertThat(results.thrownBy("takesTooLong"))
        .isInstanceOf(TimeoutException.class)
        .hasMessageContainingAll("time limit of 1 s", "what the ranks are doing:\n  rank");
  }

  @Test
  void mistakesInTheDeclarationAreNamed() {
    assertThat(results.thrownBy("hasNoWorld")).hasMessageContaining("processes = true");
    assertThat(results.thrownBy("hasJvmOptions")).hasMessageContainingAll("processes", "-Xmx1g");
    assertThat(results.thrownBy("misspellsASetting")).hasMessageContaining("--eager-limit");
    assertThat(results.thrownBy("givesNoValue")).hasMessageContaining("'--survive' has no value");
    assertThat(results.thrownBy("hasNoRanks")).hasMessageContaining("not 0");
  }

  /** The ranks wait for twice as long as a deadlock takes to be found. */
  @Test
  @Tag("slow")
  void aJobThatAnOlderThreadWillWakeIsNotEnded() throws Exception {
    try (ScheduledExecutorService timer = Executors.newScheduledThreadPool(1)) {
      Thread worker = timer.submit(Thread::currentThread).get();
      while (worker.getState() != Thread.State.WAITING) {
        LockSupport.parkNanos(100_000);
      }
      TestJob.of(1)
          .run(
              world -> {
                var _ =
                    timer.schedule(
                        () -> world.send(Span.of(new int[] {5}), 0, 0), 4, TimeUnit.SECONDS);
                int[] value = new int[1];
                world.receive(Span.of(value), 0, 0);
                assertThat(value).containsExactly(5);
              });
    }
  }
}
