package program;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.stalls.CallSite;
import io.verbena.stalls.Rethrow;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What is read from a program's frames, which the library's own packages cannot hold. */
class ProgramFramesTest {
  private final List<Boolean> answers = new ArrayList<>();

  private void ask() {
    answers.add(Rethrow.isAhead());
  }

  private static void failIf(boolean fails) {
    if (fails) {
      throw new IllegalStateException();
    }
  }

  private void inFinally(boolean fails) {
    try {
      failIf(fails);
    } finally {
      ask();
    }
  }

  private void inResource(boolean fails) throws Exception {
    try (AutoCloseable _ = this::ask) {
      failIf(fails);
    }
  }

  private void inCatch(boolean recovers) {
    try {
      failIf(true);
    } catch (IllegalStateException e) {
      if (recovers) {
        ask();
        return;
      }
      ask();
      throw e;
    }
    ask();
  }

  @Test
  void onlyACleanUpThatEndsInAThrowCounts() throws Exception {
    inFinally(false);
    inResource(false);
    inCatch(true);
    assertThat(answers).containsExactly(false, false, false);
    answers.clear();
    assertThatThrownBy(() -> inFinally(true)).isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> inResource(true)).isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> inCatch(false)).isInstanceOf(IllegalStateException.class);
    assertThat(answers).containsExactly(true, true, true);
  }

  @Test
  void dialectsAndFilesAreNotTheProgram() {
    List<StackTraceElement> frames =
        Stream.of(
                "io.verbena.core.Waiting",
                "io.verbena.file.Team",
                "io.verbena.Request",
                "mpi.Comm",
                "mpi.mine.Solver")
            .map(type -> new StackTraceElement(type, "call", type + ".java", 7))
            .toList();
    assertThat(CallSite.of(frames)).hasToString("call() at mpi.mine.Solver.java:7");
  }
}
