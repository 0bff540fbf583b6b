package io.verbena.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.verbena.Communicator;
import io.verbena.Mpi;
import io.verbena.MpiException;
import io.verbena.Span;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import mpi.MPI;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.opentest4j.AssertionFailedError;

/** How tests fail whose ranks are processes. */
@Tag("slow")
class ProcessFailureTest {
  private static final String BRIEF = "-XX:TieredStopAtLevel=1";
  private static Results results;

  static class Unusual extends RuntimeException {
    private static final long serialVersionUID = 1;

    @SuppressWarnings("serial")
    final Object cannotTravel = new Object();
  }

  static class Failing {
    @Nested
    class WithCleanUp {
      @MpiTest(processes = true, jvmOptions = BRIEF)
      void asserts(Communicator world) {
        assertEquals("same", world.rank() == 1 ? "other" : "same");
        world.receive(Span.empty(), 1, 0);
      }

      @AfterEach
      void waitInVain(Communicator world) {
        world.barrier();
      }
    }

    @MpiTest(processes = true, jvmOptions = BRIEF)
    void throwsInADialect() {
      MPI.Init(new String[0]);
      if (MPI.COMM_WORLD.Rank() == 1) {
        throw new Unusual();
      }
      MPI.Finalize();
    }

    @MpiTest(processes = true, jvmOptions = BRIEF, transports = "tcp")
    void dies(Communicator world) {
      world.barrier();
      if (world.rank() == 1) {
        Runtime.getRuntime().halt(9);
      }
      world.barrier();
    }

    @MpiTest(processes = true, jvmOptions = BRIEF)
    void deadlocks(Communicator world) {
      world.receive(Span.empty(), 1 - world.rank(), 7);
    }
  }

  @BeforeAll
  static void runThem() {
    results = new Results(Failing.class);
  }

  @Test
  void anAssertionArrivesWholeThoughItsCleanUpHangs() {
    AssertionFailedError error = (AssertionFailedError) results.thrownBy("asserts");
    assertThat(error).hasMessage("rank 1 of 2: expected: <same> but was: <other>");
    assertThat(error.getExpected().getValue()).isEqualTo("same");
    assertThat(error.getActual().getValue()).isEqualTo("other");
    assertThat(error.getStackTrace()).anyMatch(frame -> frame.getMethodName().equals("asserts"));
  }

  @Test
  void anExceptionKeepsItsType() {
    assertThat(results.thrownBy("throwsInADialect"))
        .isExactlyInstanceOf(Unusual.class)
        .hasStackTraceContaining("thrown on rank 1 of 2");
  }

  @Test
  void aDeathIsNamedAndNotWhatThePeerMadeOfIt() {
    assertThat(results.thrownBy("dies")).hasMessage("verbena: rank 1 exited with code 9");
  }

  @Test
  void aDeadlockFailsWithTheReport() {
    assertThat(results.thrownBy("deadlocks"))
        .isInstanceOf(MpiException.class)
        .hasMessageStartingWith("verbena: deadlock: ")
        .hasMessageContaining("rank 0: receive(source=1, tag=7) on world at ProcessFailureTest");
  }

  static class Sleeper {
    static void main(String[] arguments) {
      Mpi.run(_ -> Thread.sleep(Duration.ofDays(1)));
    }
  }

  @Test
  void aTimeoutEndsTheRanks() {
    TestJob job = TestJob.of(1).withJvmOptions(BRIEF).withTimeout(Duration.ofMillis(100));
    assertThatThrownBy(() -> job.runMain(Sleeper.class))
        .isInstanceOf(TimeoutException.class)
        .hasMessageContainingAll("time limit of 0.1 s", "what the ranks are doing");
    assertThat(Thread.interrupted()).isFalse();
    assertThat(ProcessHandle.current().children())
        .noneMatch(child -> child.info().commandLine().orElse("").contains("$Sleeper"));
  }

  static class Impatient {
    static void main(String[] arguments) throws Exception {
      TestJob.of(1).withTimeout(Duration.ofMillis(1)).run(_ -> Thread.sleep(200));
      IO.println("passed é");
    }
  }

  @Test
  void thereIsNoTimeoutUnderADebugger() throws Exception {
    String agent =
        "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,quiet=y,address=127.0.0.1:0";
    TestJob job = TestJob.of(1).withJvmOptions(BRIEF, agent).withTimeout(Duration.ofMillis(1));
    assertThat(job.runMain(Impatient.class)).isEqualToIgnoringNewLines("passed é");
  }
}
