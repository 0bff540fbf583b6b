package io.verbena.dist;

import static io.verbena.dist.Launch.run;
import static io.verbena.dist.Launch.verbena;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShippedProgramsIT {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void jacobiPassesItsOwnCheck(String transport) throws Exception {
    String source = Launch.ROOT.resolve("examples/Jacobi.java").toString();
    assertThat(run(folder, verbena("run", "-n", "4", "--transport", transport, source)).lines())
        .anyMatch(line -> line.contains("residual"));
  }

  @ParameterizedTest
  @CsvSource({
    "Pi, 3, shm, pi is 3.1415926536",
    "MasterAndWorkers, 4, shm, 78498 primes",
    "ConjugateGradient, 3, shm, solved in",
    "SampleSort, 5, tcp, sorted 500000 keys"
  })
  void examplePassesItsOwnCheck(String name, String ranks, String transport, String result)
      throws Exception {
    String source = Launch.ROOT.resolve("examples/" + name + ".java").toString();
    assertThat(run(folder, verbena("run", "-n", ranks, "--transport", transport, source)).lines())
        .anyMatch(line -> line.startsWith(result));
  }

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void theHashTablePassesItsOwnCheck(String transport) throws Exception {
    String source = Launch.ROOT.resolve("examples/HashTable.java").toString();
    assertThat(run(folder, verbena("run", "-n", "4", "--transport", transport, source)).lines())
        .endsWith("every count matches the ranks' own tallies");
  }
}
