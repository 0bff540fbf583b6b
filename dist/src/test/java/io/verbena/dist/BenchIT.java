package io.verbena.dist;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.bench.results.Result;
import io.verbena.bench.results.ResultFiles;
import io.verbena.bench.results.Results;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code verbena bench} with real jobs, whose batches are too short to mean anything. */
class BenchIT {
  @TempDir Path folder;

  private static List<String> bench(String arguments) {
    return Launch.verbena(("bench --batch-ms 0.001 -o r.json " + arguments).split(" ", -1));
  }

  private Results saved() throws Exception {
    return ResultFiles.read(folder.resolve("r.json"));
  }

  @Test
  void oneHelpHasTheNamesAndBothKindsOfOption() throws Exception {
    assertThat(String.join("\n", Launch.run(folder, Launch.verbena("bench", "--help")).lines()))
        .contains("bibandwidth", "headline", "--window", "--report", "--hostfile", "--transport");
  }

  @Test
  void theHeadlineRunsThroughBothDialects() throws Exception {
    Launch.Result result =
        Launch.run(
            folder,
            bench(
                "headline:64 startup reducescatter:64 gatherv:9 --api openmpi,mpj --offset 3 --runs 1 -i 1"));

    assertThat(result.exitCode()).as(result.error()).isZero();
    assertThat(saved().rows())
        .map(row -> row.benchmark() + " " + row.buffer() + " " + row.variant())
        .contains(
            "writeall arena openmpi, offset 3",
            "put array openmpi, offset 8",
            "latency array mpj, fresh, offset 8",
            "gatherv array mpj, offset 3",
            "startup  openmpi",
            "startup  mpj");
    assertThat(folder).isDirectoryNotContaining("glob:**.tmp");
  }

  @Test
  void takesThePlacementAndTheSettingsOfRunAndRecordsWhatWasUsed() throws Exception {
    String job = "-n 4 --simulated-hosts 2 --eager-limit 4k --tag-output -Xss2m --label -n";
    List<String> lines = Launch.run(folder, bench("messagerate:8 pairs:8 --runs 2 " + job)).lines();

    assertThat(lines).anyMatch(line -> line.contains("Messages/s") && line.contains("Spread"));
    Results saved = saved();
    assertThat(saved.label()).isEqualTo("-n");
    assertThat(saved.library()).matches("Verbena \\d.*");
    assertThat(saved.settings().get("transport")).contains("shm", "tcp");
    assertThat(saved.settings().get("eager limit")).startsWith("4096");
    assertThat(saved.settings()).containsEntry("JVM options", "-Xss2m");
    assertThat(saved.rows().getFirst().runMicros()).hasSize(2);
    assertThat(saved.pairs().getFirst().between(3, 1)).isPositive();
  }

  @Test
  void aSignalKeepsWhatWasMeasuredAndLeavesNoJob() throws Exception {
    try (Launch launch = new Launch(folder, bench("fetchadd startup -i 100k"))) {
      Launch.await(
          "the second benchmark",
          () ->
              !launch.process.isAlive()
                  || launch
                      .process
                      .children()
                      .anyMatch(job -> job.info().commandLine().orElse("").contains("Hello")));
      List<ProcessHandle> jobs = launch.process.children().toList();
      launch.process.destroy();

      assertThat(launch.finish().error()).contains("interrupted");
      assertThat(saved().rows()).map(Result::benchmark).containsExactly("fetchadd");
      assertThat(jobs).noneMatch(ProcessHandle::isAlive);
    }
  }
}
