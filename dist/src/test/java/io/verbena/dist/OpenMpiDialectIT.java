package io.verbena.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The programs of {@code compat/openmpi}'s tests, as whole jobs. They make their own checks. */
class OpenMpiDialectIT {
  private static final String CLASSES =
      Launch.ROOT.resolve("compat/openmpi/target/test-classes").toString();

  @TempDir Path folder;

  private Launch.Result run(int ranks, String transport, String program, String argument)
      throws Exception {
    List<String> command =
        Launch.verbena("run", "-n", "" + ranks, "--transport", transport, "-cp", CLASSES);
    return Launch.run(folder, Launch.concat(command, List.of("tours." + program, argument)));
  }

  @ParameterizedTest
  @CsvSource({"4, shm", "3, tcp"})
  void toursPass(int ranks, String transport) throws Exception {
    assertThat(run(ranks, transport, "Tours", folder.toString()).lines())
        .hasSize(ranks)
        .allMatch(line -> line.endsWith("has made the tours"));
  }

  @Test
  void childrenAreSpawnedAndMetAtPorts() throws Exception {
    assertThat(run(1, "auto", "Family", "parent").lines()).containsExactly("the family has met");
  }

  @ParameterizedTest
  @CsvSource({
    "type, 1, rank 1: send\\(\\) at Ending.java:\\d+: double\\[] cannot hold INT",
    "handler, 1, rank 1: callErrhandler\\(\\) at Ending.java:\\d+: .*error code 16",
    "abort, 3, rank 1: abort\\(3\\) at Ending.java:\\d+"
  })
  void jobEndsThoughTheProgramWouldCatch(String way, int exitCode, String words) throws Exception {
    Launch.Result result = run(2, "auto", "Ending", way);
    assertThat(result.error()).containsPattern(words);
    assertThat(result.out()).isEmpty();
    assertThat(result.exitCode()).isEqualTo(exitCode);
  }
}
