package io.verbena.dist;

import static io.verbena.Communicator.ANY_SOURCE;
import static io.verbena.dist.Launch.job;
import static io.verbena.dist.Launch.run;
import static io.verbena.dist.Survivors.expectLoss;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.Job;
import io.verbena.Mpi;
import io.verbena.Request;
import io.verbena.Span;
import io.verbena.dist.Launch.Result;
import io.verbena.spi.ProcessManager;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the other ranks see of a death, with and without surviving it. */
@EnabledOnOs(OS.LINUX)
@Tag("slow")
class FailureIT {
  private static final String QUICK = "-XX:TieredStopAtLevel=1";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void callsThatNeedTheDeadThrowAndTheOthersGoOn(String transport) throws Exception {
    Result result =
        run(folder, job("-n 4 --survive " + QUICK + " --transport " + transport, Survivors.class));
    assertThat(result.out().lines()).as(result.error()).hasSize(3);
    assertThat(result.error().lines()).singleElement().asString().contains("rank 3 was killed");
    assertThat(result.exitCode()).isZero();
  }

  static IntStream seeds() {
    return IntStream.range(0, Boolean.getBoolean("thorough") ? 12 : 1);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void allDecideAlikeWhileLeadersDie(int seed) throws Exception {
    String transport = seed % 2 == 0 ? "shm" : "tcp";
    String options = "-n 7 --survive " + QUICK + " --transport " + transport;
    Result result = run(folder, job(options, Survivors.Voters.class, "" + seed));
    assertThat(result.exitCode()).as(result.error()).isZero();
    // What a rank decided before it died counts too.
    assertThat(
            result
                .out()
                .lines()
                .map(line -> line.substring(line.indexOf(' ')))
                .collect(groupingBy(line -> line.substring(0, line.indexOf(':')), toSet())))
        .isNotEmpty()
        .allSatisfy((_, decisions) -> assertThat(decisions).hasSize(1));
  }

  @Test
  void joinedJobsOutliveARank() throws Exception {
    Result result = run(folder, job("-n 2 --survive " + QUICK, Survivors.Family.class));
    assertThat(result.out().lines())
        .as(result.error())
        .containsExactly("3 go on", "3 go on", "3 go on");
    assertThat(result.exitCode()).as(result.error()).isZero();
  }

  @Test
  void theMasterFinishesItsWork() throws Exception {
    String source = Launch.ROOT.resolve("examples/SurvivingMaster.java").toString();
    Result result = run(folder, Launch.verbena("run", "-n", "3", "--survive", QUICK, source));
    assertThat(result.out()).contains("worker 1 has died", "78498 primes", "known to 2 ranks");
    assertThat(result.exitCode()).as(result.error()).isZero();
  }

  /** Without the option that the launcher adds, as under another process manager. */
  @ParameterizedTest
  @CsvSource({"off, 1", "on, 0"})
  void aThreadWithoutMemoryEndsItsRank(String survive, int exitCode) throws Exception {
    Result result =
        run(
            folder,
            job(
                "-n 2 -Xmx16m -XX:-ExitOnOutOfMemoryError --survive=" + survive,
                Survivors.Glutton.class));
    assertThat(result.error()).contains("rank 1 ran out of memory");
    assertThat(result.exitCode()).as(result.error()).isEqualTo(exitCode);
  }

  /** Rank 2 dies before it has talked to any rank. Each other is in another kind of wait. */
  static final class Unwatched {
    static void main(String[] arguments) {
      Job job = Mpi.init();
      Communicator world = job.world();
      boolean survives = System.getenv("VERBENA_SURVIVE").equals("on");
      String loss = "rank 2 is lost";
      switch (world.rank()) {
        case 0 -> expectLoss(world::barrier, loss);
        case 1 -> {
          Request request = world.async().receive(Span.empty(), ANY_SOURCE, 0);
          expectLoss(() -> spinOn(request), loss);
        }
        case 2 -> Survivors.die();
        case 3 -> {}
        default -> expectLoss(() -> world.receive(Span.empty(), 2, 0), loss);
      }
      if (survives) {
        job.finish();
      } else {
        expectLoss(job::finish, loss);
      }
      IO.println("done");
    }

    private static void spinOn(Request request) {
      while (!request.test()) {
        Thread.onSpinWait();
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"shm, off", "tcp, on"})
  void ranksWatchEachOtherIfNoManagerDoes(String transport, String survive) throws Exception {
    Path services = Files.createDirectories(folder.resolve("META-INF/services"));
    Files.writeString(
        services.resolve(ProcessManager.Provider.class.getName()), SilentManager.class.getName());
    Map<String, String> variables =
        Map.of(
            "VERBENA_TRANSPORT", transport,
            "VERBENA_SURVIVE", survive,
            "SECRET", HexFormat.of().formatHex(SecureRandom.getSeed(32)));
    List<Launch> ranks = new ArrayList<>();
    try {
      for (int rank = 0; rank < 5; rank++) {
        List<String> command =
            List.of(
                System.getProperty("java.home") + "/bin/java",
                QUICK,
                "-XX:-UsePerfData",
                "--enable-native-access=ALL-UNNAMED",
                "-Dsize=5",
                "-Drank=" + rank,
                "-cp",
                ".:" + Launch.TEST_CLASSES + ":" + Launch.ROOT + "/dist/target/lib/*",
                Unwatched.class.getName());
        ranks.add(new Launch(folder, variables, command));
      }
      for (int rank : new int[] {0, 1, 3, 4}) {
        assertThat(ranks.get(rank).finish().lines()).containsExactly("done");
      }
    } finally {
      ranks.forEach(Launch::close);
    }
  }
}
