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

/**
 * Rank 1 is killed while rank 0 sends to it and rank 2 receives from it. The launcher would end the
 * job at once, so it is held until both have heard of the death from their transport.
 */
final class Victim {
  private static final String KILL =
      """
      kill -STOP "$1"
      kill -KILL "$2"
      for second in $(seq 60); do [ -e "$1-0" ] && [ -e "$1-2" ] || sleep 1; done
      kill -CONT "$1"
      """;

  private Victim() {}

  static void main() throws Exception {
    Communicator world = Mpi.init().world();
    long launcher = ProcessHandle.current().parent().orElseThrow().pid();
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
          startKiller(launcher);
        }
      }
    } catch (MpiException e) {
      IO.println(e.kind() + " " + e.getMessage());
      Files.createFile(Path.of(launcher + "-" + world.rank()));
      Rank.sleepForEver();
    }
  }

  private static void startKiller(long launcher) throws IOException {
    String self = Long.toString(ProcessHandle.current().pid());
    new ProcessBuilder("sh", "-c", KILL, "sh", Long.toString(launcher), self).start();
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
