package io.verbena.dist;

import static io.verbena.dist.Launch.job;
import static io.verbena.dist.Launch.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.dist.Launch.Result;
import io.verbena.spi.ProcessManager;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExitCodeIT {
  @TempDir Path folder;

  /** Rank 1 does as it is told, while the others wait for it. */
  static class Failing {
    static void main(String[] arguments) throws Exception {
      String how = arguments[0];
      if (Rank.number() == 1 && how.equals("absent")) {
        return;
      }
      ProcessManager manager = Rank.join();
      manager.barrier();
      if (manager.rank() != 1) {
        manager.barrier();
        throw new AssertionError("passed the barrier without rank 1");
      }
      IO.print("last words");
      switch (how) {
        case "exit" -> System.exit(3);
        case "abort" -> Thread.ofVirtual().start(() -> manager.abort(3, "gave up")).join();
        case "memory" -> {
          Thread.ofPlatform().start(() -> IO.print(new long[1 << 28].length));
          Rank.sleepForEver();
        }
        default -> {}
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "exit, 3, rank 1 exited with code 3",
    "abort, 3, gave up",
    "return, 1, rank 1 exited without finishing",
    "absent, 1, rank 1 exited without joining",
    "memory, 3, rank 1 ran out of memory (Java heap space)"
  })
  void oneRanksFailureEndsTheJobAndIsNamedOnce(String how, int exitCode, String message)
      throws Exception {
    Result result = run(folder, job("-n 3 -Xmx64m", Failing.class, how));
    assertThat(result.error()).startsWith("verbena: " + message).hasLineCount(1);
    assertThat(result.exitCode()).isEqualTo(exitCode);
    assertThat(result.out().startsWith("last words")).isEqualTo(!how.equals("absent"));
    assertThat(result.out().contains("OutOfMemoryError")).isEqualTo(how.equals("memory"));
  }

  static class LateFailure {
    static void main() throws Exception {
      ProcessManager manager = Rank.join();
      manager.barrier();
      manager.finish();
      if (manager.rank() == 1) {
        System.exit(4);
      }
      Thread.sleep(1500);
      IO.println("results");
    }
  }

  @Test
  void aFailureAfterFinishingLetsTheOthersEnd() throws Exception {
    assertThat(run(folder, job("-n 2", LateFailure.class)))
        .isEqualTo(new Result(4, "results\n", "verbena: rank 1 exited with code 4\n"));
  }

  @Test
  void aJvmThatCannotBeStartedIsOneError() throws Exception {
    Result result = run(folder, job("-n 3 missing/java", Failing.class));
    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.error()).contains("cannot start rank 0", "missing/java").hasLineCount(1);
  }
}
