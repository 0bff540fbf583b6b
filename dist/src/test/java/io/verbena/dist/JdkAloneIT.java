package io.verbena.dist;

import static io.verbena.dist.Launch.job;
import static io.verbena.dist.Launch.verbena;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Mpi;
import io.verbena.Span;
import io.verbena.dist.Launch.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Forces the path of macOS and Windows: every JVM of the job is told that its system is not Linux,
 * and cannot resolve its host's name, as on many laptops.
 */
class JdkAloneIT {
  @TempDir Path folder;

  static final class Mistaken {
    static void main(String[] arguments) {
      Mpi.run(
          world -> {
            if (world.rank() == 1 && arguments[0].equals("throws")) {
              throw new IllegalStateException("out of cheese");
            } else if (world.rank() == 1 && arguments[0].equals("halts")) {
              Runtime.getRuntime().halt(7);
            }
            world.receive(Span.of(new int[1]), 1 - world.rank(), 0);
          });
    }
  }

  private Result run(List<String> command) throws Exception {
    Files.writeString(folder.resolve("hosts"), "127.0.0.1 localhost\n");
    String options = "-Dos.name=Other -Djdk.net.hosts.file=hosts -Xlog:class+load:file=loaded-%p";
    // This variable counts last, so no JVM's own options can turn the log off.
    return Launch.run(folder, Map.of("_JAVA_OPTIONS", options), command);
  }

  private List<Path> logs() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.getFileName().toString().startsWith("loaded-")).toList();
    }
  }

  @AfterEach
  void noJvmHasCalledLinux() throws IOException {
    assertThat(logs())
        .hasSizeGreaterThan(1)
        .allSatisfy(
            log ->
                assertThat(Files.readAllLines(log))
                    .anyMatch(line -> line.contains(" io.verbena.launcher."))
                    .noneMatch(line -> line.matches(".* io\\.verbena\\.linux\\.(?!Linux ).*")));
  }

  /** The file lies in a module's sources, which does not stop it from running by itself. */
  @Test
  void objectsWindowsFilesAndSpawnWork() throws Exception {
    Result result = run(verbena("run", "-n", "2", Tour.SOURCE.toString(), "file"));
    assertThat(result.out().lines()).as(result.error()).isEqualTo(Tour.output("null"));
    assertThat(result.exitCode()).isZero();
  }

  @Test
  void aFailingRankEndsTheJob() throws Exception {
    run(job("-n 2", Mistaken.class, "throws")).expectFailure("rank 1 failed", "out of cheese");
    Result halted = run(job("-n 2", Mistaken.class, "halts"));
    assertThat(halted.error()).contains("rank 1");
    assertThat(halted.exitCode()).isEqualTo(7);
  }

  @Test
  void aDeadlockIsReported() throws Exception {
    run(job("-n 2 --stall-seconds 1", Mistaken.class, "waits"))
        .expectFailure("deadlock", "cycle: rank 0 waits for 1, which waits for 0");
  }

  @Test
  void infoSaysThatOnlyTcpIsLeft() throws Exception {
    assertThat(run(verbena("info")).out())
        .contains("shm: not usable", "verbs: not usable", "ucx: not usable", "within a host: tcp");
  }
}
