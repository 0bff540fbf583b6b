package io.verbena.dist;

import static io.verbena.dist.Launch.concat;
import static io.verbena.dist.Launch.job;
import static io.verbena.dist.Launch.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.dist.Launch.Result;
import io.verbena.spi.ProcessManager;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledOnOs(OS.LINUX)
class CleanUpIT {
  @TempDir Path folder;

  /** Rank 0 joins and waits, rank 1 has a child, and rank 2 would never finish shutting down. */
  static class Lingering {
    static void main(String[] arguments) throws Exception {
      int rank = Rank.number();
      String pids = rank + " " + ProcessHandle.current().pid();
      if (rank == 1) {
        pids += " " + new ProcessBuilder("sleep", "300").inheritIO().start().pid();
      }
      if (arguments.length > 0) {
        IO.println(pids);
        return;
      }
      ProcessManager manager = rank == 0 ? Rank.join() : null;
      if (rank == 2) {
        Runtime.getRuntime().addShutdownHook(new Thread(new CompletableFuture<>()::join));
      }
      File.createTempFile("rank", "", new File("temporary")).deleteOnExit();
      IO.println(pids);
      if (manager != null) {
        manager.barrier();
      }
      Rank.sleepForEver();
    }
  }

  private Launch start() throws IOException {
    Files.createDirectory(folder.resolve("temporary"));
    // A shell starts background commands with SIGINT ignored, and Maven may be one.
    List<String> prefix = List.of("env", "--default-signal=INT");
    return new Launch(folder, concat(prefix, job("-n 3", Lingering.class)));
  }

  @ParameterizedTest
  @CsvSource({"INT, 130", "TERM, 143", "KILL, 137"})
  void aSignalToTheLauncherLeavesNothing(String signal, int exitCode) throws Exception {
    try (Launch launch = start()) {
      launch.awaitLines(3);
      List<Long> family = family(launch);
      assertThat(family).hasSizeGreaterThanOrEqualTo(5);
      run(folder, List.of("sh", "-c", "kill -" + signal + " " + launch.process.pid())).lines();
      assertGoneSoon(family);
      assertThat(launch.finish().exitCode()).isEqualTo(exitCode);
      if (!signal.equals("KILL")) {
        assertThat(folder.resolve("temporary").toFile().list())
            .as("ranks get to run their shutdown hooks")
            .hasSizeLessThanOrEqualTo(1);
      }
    }
  }

  @Test
  void aKilledRankIsNamedAndItsChildGoesToo() throws Exception {
    try (Launch launch = start()) {
      long rank = pidsOfRankOne(launch.awaitLines(3)).getFirst();
      List<Long> family = family(launch);
      ProcessHandle.of(rank).orElseThrow().destroyForcibly();
      assertGoneSoon(family);
      Result result = launch.finish();
      assertThat(result.error()).isEqualTo("verbena: rank 1 was killed by signal 9 (SIGKILL)\n");
      assertThat(result.exitCode()).isEqualTo(137);
    }
  }

  @Test
  void aChildThatOutlivesAGoodJobNeitherStaysNorHoldsItUp() throws Exception {
    assertGoneSoon(pidsOfRankOne(run(folder, job("-n 2", Lingering.class, "return")).lines()));
  }

  @Test
  void theLauncherRestsAndKeepsTheSecretOffCommandLines() throws Exception {
    try (Launch launch = start()) {
      long rank = pidsOfRankOne(launch.awaitLines(3)).getFirst();
      String secret =
          Files.readString(Path.of("/proc/" + rank + "/environ"))
              .replaceAll("(?s).*VERBENA_JOB_SECRET=(\\w+).*", "$1");
      assertThat(secret).hasSize(64);
      for (long pid : family(launch)) {
        assertThat(Files.readString(Path.of("/proc/" + pid + "/cmdline"))).doesNotContain(secret);
      }
      Launch.await(
          "half a second in which none of the launcher's threads wakes",
          () -> {
            List<String> before = wakeUps(launch.process.pid());
            Thread.sleep(500);
            return !before.isEmpty() && before.equals(wakeUps(launch.process.pid()));
          });
    }
  }

  private static List<String> wakeUps(long pid) throws IOException {
    List<String> counts = new ArrayList<>();
    for (File thread : new File("/proc/" + pid + "/task").listFiles()) {
      try {
        List<String> status = Files.readAllLines(thread.toPath().resolve("status"));
        if (status.getFirst().matches("Name:\\s+(verbena-.*|java)")) {
          status.stream().filter(line -> line.contains("ctxt_switches")).forEach(counts::add);
        }
      } catch (IOException ended) {
        return List.of();
      }
    }
    return counts;
  }

  private static List<Long> pidsOfRankOne(List<String> lines) {
    String line = lines.stream().filter(text -> text.startsWith("1 ")).findFirst().orElseThrow();
    return Stream.of(line.split(" ", -1)).skip(1).map(Long::valueOf).toList();
  }

  private static List<Long> family(Launch launch) {
    return Stream.concat(Stream.of(launch.process.toHandle()), launch.process.descendants())
        .map(ProcessHandle::pid)
        .toList();
  }

  /** The promise is two seconds; the rest is for a loaded host. Left alone, none would end. */
  private static void assertGoneSoon(List<Long> pids) throws InterruptedException {
    Instant deadline = Instant.now().plusSeconds(10);
    while (pids.stream().anyMatch(CleanUpIT::isRunning) && Instant.now().isBefore(deadline)) {
      Thread.sleep(20);
    }
    assertThat(pids).noneMatch(CleanUpIT::isRunning);
    for (long pid : pids) {
      assertThat(Path.of("/tmp/hsperfdata_" + System.getProperty("user.name"), "" + pid))
          .doesNotExist();
    }
  }

  /** An orphan stays a zombie where the first process does not reap. */
  private static boolean isRunning(long pid) {
    try {
      return !Files.readString(Path.of("/proc/" + pid + "/stat")).contains(") Z ");
    } catch (IOException gone) {
      return false;
    }
  }
}
