package io.verbena.dist;

import static io.verbena.dist.Launch.job;
import static io.verbena.dist.Launch.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.Mpi;
import io.verbena.Op;
import io.verbena.Span;
import io.verbena.dist.Launch.Result;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The launcher and the engine together, as users meet them. */
class MpiJobIT {
  @TempDir Path folder;

  static class Ring {
    static void main() {
      Mpi.run(
          world -> {
            int right = (world.rank() + 1) % world.size();
            int left = (world.rank() + world.size() - 1) % world.size();
            long[] sent = new long[100_000];
            long[] received = new long[sent.length];
            Arrays.setAll(sent, i -> (long) i * world.size() + world.rank());
            world.sendReceive(Span.of(sent), right, 0, Span.of(received), left, 0);
            boolean intact =
                IntStream.range(0, sent.length)
                    .allMatch(i -> received[i] == (long) i * world.size() + left);
            IO.println(intact + " " + world.allReduceLong(world.rank() + 1, Op.SUM));
          });
    }
  }

  private void assertRing(int ranks, String transport) throws Exception {
    assertThat(run(folder, job("-n " + ranks + " --transport " + transport, Ring.class)).lines())
        .hasSize(ranks)
        .containsOnly("true " + ranks * (ranks + 1) / 2);
  }

  @ParameterizedTest
  @CsvSource({"1, auto", "2, auto", "8, shm", "8, tcp"})
  void ranksTalkWithoutAWarning(int ranks, String transport) throws Exception {
    assertRing(ranks, transport);
  }

  @Test
  void plainJavaIsAJobOfOneRank() throws Exception {
    String java = System.getProperty("java.home") + "/bin/java";
    String path = Launch.ROOT + "/dist/target/lib/*" + File.pathSeparator + Launch.TEST_CLASSES;
    List<String> command =
        List.of(java, "--enable-native-access=ALL-UNNAMED", "-cp", path, Ring.class.getName());
    assertThat(run(folder, command).lines()).containsExactly("true 1");
  }

  /** Rank 1 does as it is told, while the others wait for a message from it. */
  static class Failing {
    static void main(String[] arguments) throws Exception {
      Communicator world = Mpi.init().world();
      world.barrier();
      if (world.rank() != 1) {
        world.receive(Span.of(new int[1]), 1, 0);
        throw new AssertionError("received what was never sent");
      }
      switch (arguments[0]) {
        case "exit" -> System.exit(3);
        case "abort" -> world.abort(3);
        case "throw" -> {
          new Thread(new CompletableFuture<>()::join).start();
          throw new IllegalStateException("out of ideas");
        }
        case "wait" -> {
          IO.println(ProcessHandle.current().pid());
          Rank.sleepForEver();
        }
        default -> {}
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "shm, exit, 3, exited with code 3",
    "tcp, exit, 3, exited with code 3",
    "shm, abort, 3, abort(3)",
    "tcp, abort, 3, abort(3)",
    "shm, throw, 1, out of ideas",
    "tcp, throw, 1, out of ideas",
    "shm, return, 1, without finishing",
    "tcp, return, 1, without finishing"
  })
  void theRankThatFailsIsNamedFirst(String transport, String how, int exitCode, String cause)
      throws Exception {
    Result result = run(folder, job("-n 3 --transport " + transport, Failing.class, how));
    assertThat(result.error().lines().findFirst().orElseThrow()).contains("rank 1", cause);
    assertThat(result.error()).containsOnlyOnce(cause);
    assertThat(result.exitCode()).isEqualTo(exitCode);
  }

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void aKilledRankIsNamedFirstAndLeavesNoFile(String transport) throws Exception {
    Path temporary = Files.createDirectory(folder.resolve("temporary"));
    String options = "-n 3 -Djava.io.tmpdir=temporary --transport " + transport;
    try (Launch launch = new Launch(folder, job(options, Failing.class, "wait"))) {
      long pid = Long.parseLong(launch.awaitLines(1).getFirst());
      ProcessHandle.of(pid).orElseThrow().destroyForcibly();
      Result result = launch.finish();
      assertThat(result.error()).startsWith("verbena: rank 1 was killed by signal 9 (SIGKILL)\n");
      assertThat(result.exitCode()).isEqualTo(137);
    }
    assertThat(temporary).isEmptyDirectory();
  }
}
