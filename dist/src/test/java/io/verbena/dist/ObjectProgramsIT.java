package io.verbena.dist;

import static io.verbena.dist.Launch.run;
import static io.verbena.dist.Launch.verbena;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ObjectProgramsIT {
  @TempDir Path folder;

  @Test
  void wordCountPassesItsOwnCheck() throws Exception {
    String source = Launch.ROOT.resolve("examples/WordCount.java").toString();
    assertThat(run(folder, verbena("run", "-n", "3", source)).lines())
        .anyMatch(line -> line.startsWith("50000 words"));
    Path text = Files.writeString(folder.resolve("text"), "One fish, two FISH.\nRed fish\n");
    assertThat(run(folder, verbena("run", "-n", "3", source, text.toString())).lines())
        .containsExactly(
            "3\tfish", "1\tone", "1\tred", "1\ttwo", "6 words, 4 distinct, as one rank finds");
  }

  @Test
  void aJobWithoutObjectsInitializesNothingOfThem() throws Exception {
    String source = Launch.ROOT.resolve("examples/Ring.java").toString();
    assertThat(run(folder, verbena("run", "-n", "1", "-Xlog:class+init", source)).lines())
        .anyMatch(line -> line.contains("io/verbena/core/Engine"))
        .noneMatch(line -> line.contains("io/verbena/objects/"));
  }
}
