package io.verbena.dist;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.bench.results.Ratio;
import io.verbena.bench.results.ResultFiles;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
@DisabledIfEnvironmentVariable(named = "WITHOUT_MPICH", matches = ".+")
class AgainstIT {
  /**
   * With one rank there is no distance between cores, so no ratio depends on the machine's mood.
   */
  @Test
  void theRatiosReachEveryOutput(@TempDir Path folder) throws Exception {
    String command =
        "bench -n 1 allreduce:8 coldjacobi:2k coldcg:2k copy:8 --batch-ms 0.001 --runs 1 -i 1"
            + " --against mpicc.mpich --against-flags -prepend-rank --against-label tagged"
            + " -o r.json -o r.md -o r.txt --report r.html";

    Launch.Result result = Launch.run(folder, Launch.verbena(command.split(" ", -1)));

    assertThat(result.exitCode()).as(result.error()).isZero();
    assertThat(result.error()).contains("no C twin of copy");
    assertThat(result.out()).containsPattern("MPICH [\\d.]+ tagged").contains("geometric mean");
    assertThat(ResultFiles.read(folder.resolve("r.json")).ratios())
        .map(table -> table.rows().stream().map(Ratio::benchmark).toList())
        .containsExactly(List.of("allreduce"), List.of("coldjacobi", "coldcg"));
    assertThat(ResultFiles.read(folder.resolve("r.txt")).rows()).hasSize(4);
    assertThat(folder.resolve("r.md")).content().contains("| coldcg ").doesNotContain("P99");
    assertThat(folder.resolve("r.html")).content().contains("tagged", "geometric mean");
  }

  /** A peer's launcher would take their names for real ones. */
  @Test
  void simulatedHostsAreRefused(@TempDir Path folder) throws Exception {
    Launch.Result result =
        Launch.run(
            folder, Launch.verbena("bench", "--simulated-hosts", "2", "--against", "no-mpicc"));

    assertThat(result.error()).contains("--against needs real hosts");
  }
}
