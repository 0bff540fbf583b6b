package io.verbena.conformance;

import static io.verbena.Datatype.LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.Communicator;
import io.verbena.Epoch;
import io.verbena.ErrorKind;
import io.verbena.Program;
import io.verbena.Span;
import io.verbena.Window;
import io.verbena.testing.MpiTest;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * What windows do to a whole job. When a rank fails while windows or epochs are open, and the other
 * never closes its own, the job must end with that failure. A close waits two seconds before that.
 */
class WindowJobTest {
  private final RuntimeException failure = new IllegalStateException("the program's own");

  private void expectTheFailure(Program program) {
    assertThatThrownBy(() -> Watchdog.job(2).run(program)).isSameAs(failure);
  }

  private void failOrWaitForever(Communicator world) {
    if (world.rank() == 0) {
      throw failure;
    }
    world.receive(Span.empty(), 0, 0);
  }

  @MpiTest(ranks = 3, settings = "--simulated-hosts=2", timeoutSeconds = Watchdog.SECONDS)
  void sharedWindowsNeedOneHost(Communicator world) {
    Checks.expectRefusal(ErrorKind.WINDOW, () -> world.allocateSharedWindow(LONG, 1));
  }

  @Test
  @Tag("slow")
  void anExceptionLeavesAWindowAndItsLock() {
    expectTheFailure(
        world -> {
          try (Window window = world.allocateWindow(LONG, 1);
              Epoch _ = window.lockAll()) {
            failOrWaitForever(world);
          }
        });
  }

  @Test
  @Tag("slow")
  void anExceptionLeavesAnExposure() {
    expectTheFailure(
        world -> {
          Window window = world.allocateWindow(LONG, 1);
          try (Epoch _ = window.post(1 - world.rank())) {
            failOrWaitForever(world);
          }
        });
  }

  @Test
  void anExceptionEndsAWaitForALock() {
    expectTheFailure(
        world -> {
          Window window = world.allocateWindow(LONG, 1);
          if (world.rank() == 0) {
            window.lockExclusive(1);
            world.barrier();
            throw failure;
          }
          world.barrier();
          window.lockExclusive(1);
          throw new AssertionError("two ranks hold one lock");
        });
  }

  @MpiTest(ranks = 3, timeoutSeconds = Watchdog.SECONDS)
  @Tag("slow")
  void withoutAnExceptionACloseOutwaitsASlowRank(Communicator world) throws InterruptedException {
    // Rank 0 waits in the close of its exposure, and rank 1 in that of the window.
    try (Window window = world.allocateWindow(LONG, 1)) {
      if (world.rank() == 0) {
        try (Epoch _ = window.post(2)) {
          world.send(Span.empty(), 2, 0);
        }
        assertThat(window.memory().get(JAVA_LONG, 0)).isEqualTo(5);
      } else if (world.rank() == 2) {
        world.receive(Span.empty(), 0, 0);
        Thread.sleep(Duration.ofMillis(2500));
        try (Epoch _ = window.start(0)) {
          window.fetchAndAdd(0, 0, 5);
        }
      }
    }
  }
}
