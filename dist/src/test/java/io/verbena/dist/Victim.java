package io.verbena.dist;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.Mpi;
import io.verbena.MpiException;
import io.verbena.Span;
import io.verbena.dist.Launch.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Rank 1 is killed while rank 0 sends to it and rank 2 receives from it. */
final class Victim {
  /**
   * The launcher would end the job at once. So it is stopped until both partners have heard of the
   * death from their transport.
   */
  private static final String KILLER =
      """
      kill -STOP "$VERBENA_JOB_LAUNCHER"
      kill -KILL "$1"
      for turn in $(seq 600); do
        [ -e "$0/0" ] && [ -e "$0/2" ] && break
        sleep 0.1
      done
      touch "$0/resumed"
      kill -CONT "$VERBENA_JOB_LAUNCHER"
      """;

  private Victim() {}

  static List<String> job(Path folder, String options) throws IOException {
    Path own = Files.createTempDirectory(folder, "victim");
    return Launch.job("-n 3 " + options, Victim.class, own.toString());
  }

  static void main(String[] arguments) throws Exception {
    Communicator world = Mpi.init().world();
    Span buffer = Span.of(world.openArena().allocate(2 << 20));
    try {
      for (long turn = 0; true; turn++) {
        if (world.rank() > 0) {
          world.receive(buffer, world.rank() - 1, 0);
        }
        if (world.rank() < 2) {
          world.send(buffer, world.rank() + 1, 0);
        }
        if (world.rank() == 1 && turn == 1) {
          String pid = Long.toString(ProcessHandle.current().pid());
          new ProcessBuilder("sh", "-c", KILLER, arguments[0], pid).start();
        }
      }
    } catch (MpiException e) {
      boolean isLate = Files.exists(Path.of(arguments[0], "resumed"));
      IO.println(
          (isLate ? "only the launcher has told of " : "") + e.kind() + " " + e.getMessage());
      Files.createFile(Path.of(arguments[0], Integer.toString(world.rank())));
      Rank.sleepForEver();
    }
  }

  static void expectBothPartnersToKnow(Result result) {
    assertThat(result.out().lines().sorted())
        .as(result.toString())
        .satisfiesExactly(
            line -> assertThat(line).matches("PEER_LOST rank 0: send.*rank 1.*"),
            line -> assertThat(line).matches("PEER_LOST rank 2: receive.*rank 1.*"));
    assertThat(result.error()).contains("rank 1 was killed by signal 9");
    assertThat(result.exitCode()).isEqualTo(137);
  }
}
