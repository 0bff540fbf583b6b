package io.verbena.dist;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.dist.Launch.Result;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Kills a random rank, or the launcher, at a random moment of {@link Mortal}. Each trial prints a
 * line. {@code -Dtrials=FIRST-LAST} picks the seeds.
 */
@EnabledOnOs(OS.LINUX)
@Tag("slow")
class KillTrialsIT {
  private enum Prey {
    SURVIVED_RANK,
    RANK,
    SURVIVED_PAIR,
    LAUNCHER
  }

  private enum Moment {
    WORK,
    START,
    FINISH
  }

  private static final int RANKS = 4;
  private static final List<String> TRANSPORTS =
      List.of("--transport shm", "--transport tcp", "--simulated-hosts 2");

  /** The promise is two seconds; the rest is for a loaded host. */
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  /** How long a job takes if nobody disturbs it. About a third of that is its start. */
  private static long jobMillis;

  @TempDir Path folder;

  @BeforeAll
  static void timeAJob(@TempDir Path folder) throws Exception {
    // The first records the ahead-of-time cache.
    for (int ranks : new int[] {1, RANKS}) {
      long start = System.nanoTime();
      Result result = Launch.run(folder, Launch.job("-n " + ranks, Mortal.class));
      jobMillis = (System.nanoTime() - start) / 1_000_000;
      assertThat(histories(result)).as(result.toString()).hasSize(ranks);
    }
  }

  static IntStream seeds() {
    String[] range =
        System.getProperty("trials", Boolean.getBoolean("thorough") ? "0-199" : "0-3")
            .split("-", -1);
    return IntStream.rangeClosed(Integer.parseInt(range[0]), Integer.parseInt(range[1]));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void nothingHangsOrStays(int seed) throws Exception {
    SplittableRandom random = new SplittableRandom(seed);
    // Any sixty seeds in a row have every combination.
    Prey prey = Prey.values()[seed % 4];
    String transport = TRANSPORTS.get(seed % 3);
    Moment moment = seed % 5 < 3 ? Moment.values()[seed % 5] : Moment.WORK;
    boolean survives = prey == Prey.SURVIVED_RANK || prey == Prey.SURVIVED_PAIR;
    String options = "-n %d %s -Djava.io.tmpdir=%s".formatted(RANKS, transport, folder);
    Map<String, String> variables = Map.of("TMPDIR", folder.toString());
    List<String> command =
        survives
            ? Launch.job("--survive " + options, Mortal.class, "recover")
            : Launch.job(options, Mortal.class);
    List<Integer> doomed = random.ints(0, RANKS).distinct().limit(2).boxed().toList();
    try (Launch launch = new Launch(folder, variables, command)) {
      awaitMoment(launch, moment, doomed.getFirst(), random);
      List<ProcessHandle> family = new ArrayList<>(family());
      long killedAt = System.nanoTime();
      if (prey == Prey.LAUNCHER) {
        launch.process.destroyForcibly();
      } else {
        kill(doomed.getFirst());
      }
      if (prey == Prey.SURVIVED_PAIR) {
        // Mostly within the recovery from the first.
        LockSupport.parkNanos(random.nextLong(80_000_000));
        kill(doomed.getLast());
      }
      Result result = launch.finish();
      Instant deadline = Instant.now().plus(PATIENCE);
      while (!family().isEmpty() && Instant.now().isBefore(deadline)) {
        Thread.sleep(5);
      }
      long millis = (System.nanoTime() - killedAt) / 1_000_000;
      assertThat(family()).as("orphans").isEmpty();
      expectNoFiles(family);
      List<Integer> dead = doomed.subList(0, prey == Prey.SURVIVED_PAIR ? 2 : 1);
      String outcome =
          survives
              ? expectAgreement(result, dead)
              : prey == Prey.RANK ? expectCause(result, doomed.getFirst()) : "ended";
      assertThat(result.error()).doesNotContain("wrong:");
      IO.println(
          "trial %d: %s at %s, %s: %s, %d ms"
              .formatted(seed, prey, moment, transport, outcome, millis));
    } finally {
      family().forEach(ProcessHandle::destroyForcibly);
    }
  }

  private void awaitMoment(Launch launch, Moment moment, int rank, SplittableRandom random)
      throws Exception {
    String mark = moment == Moment.WORK ? "round " + random.nextInt(Mortal.ROUNDS) : "history";
    while (launch.process.isAlive()
        && (moment == Moment.START ? processesOf(rank).isEmpty() : !launch.out().contains(mark))) {
      Thread.sleep(2);
    }
    long millis = moment == Moment.START ? jobMillis / 3 : moment == Moment.WORK ? 80 : 30;
    long end = System.nanoTime() + random.nextLong(millis * 1_000_000);
    while (System.nanoTime() < end && (moment != Moment.START || launch.out().isEmpty())) {
      Thread.sleep(1);
    }
  }

  /** The processes of this trial, wherever they have been adopted. A zombie has no variables. */
  private List<ProcessHandle> family() {
    return ProcessHandle.allProcesses()
        .filter(process -> has(process, "TMPDIR=" + folder))
        .toList();
  }

  private List<ProcessHandle> processesOf(int rank) {
    return family().stream().filter(process -> has(process, "VERBENA_JOB_RANK=" + rank)).toList();
  }

  private static boolean has(ProcessHandle process, String variable) {
    try {
      Path variables = Path.of("/proc/" + process.pid() + "/environ");
      return ("\0" + Files.readString(variables, StandardCharsets.ISO_8859_1))
          .contains("\0" + variable + "\0");
    } catch (IOException goneOrForeign) {
      return false;
    }
  }

  private void kill(int rank) {
    processesOf(rank).forEach(ProcessHandle::destroyForcibly);
  }

  private void expectNoFiles(List<ProcessHandle> family) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      assertThat(files.map(file -> file.getFileName().toString()))
          .allMatch(name -> name.matches("(out|error)\\d+"));
    }
    for (ProcessHandle process : family) {
      assertThat(Path.of("/tmp/hsperfdata_" + System.getProperty("user.name"), "" + process.pid()))
          .doesNotExist();
    }
  }

  private static String expectCause(Result result, int rank) {
    if (result.exitCode() == 0) {
      assertThat(histories(result)).as(result.toString()).hasSize(RANKS);
      return "too late";
    }
    assertThat(result.error()).startsWith("verbena: rank " + rank + " was killed by signal 9");
    assertThat(result.exitCode()).isEqualTo(137);
    return "ended";
  }

  private static String expectAgreement(Result result, List<Integer> dead) {
    List<String> said = histories(result);
    for (int rank = 0; rank < RANKS; rank++) {
      String ending = " says " + rank;
      if (!dead.contains(rank)) {
        assertThat(said).as(result.toString()).anyMatch(line -> line.endsWith(ending));
      }
    }
    assertThat(said.stream().map(line -> line.replaceAll(" says.*", "")).distinct()).hasSize(1);
    assertThat(result.error().lines())
        .allMatch(line -> line.startsWith("verbena: rank ") && line.contains("killed by signal 9"));
    assertThat(result.exitCode()).as(result.toString()).isZero();
    return result.error().isEmpty()
        ? "too late"
        : said.getFirst().contains("failed") ? "recovered" : "finished";
  }

  private static List<String> histories(Result result) {
    return result.out().lines().filter(line -> line.startsWith("history")).toList();
  }
}
