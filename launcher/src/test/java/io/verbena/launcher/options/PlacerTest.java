package io.verbena.launcher.options;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.launcher.hosts.Host;
import io.verbena.launcher.hosts.Placement.Starter;
import io.verbena.launcher.program.JobRequest;
import io.verbena.launcher.support.LaunchException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In the tables, F is the host file, and a semicolon ends one of its lines. */
class PlacerTest {
  private static final Map<String, String> SLURM =
      Map.of("SLURM_JOB_NODELIST", "C[1-4]", "SLURM_TASKS_PER_NODE", "2(x3),1");

  @TempDir Path folder;

  private JobRequest run(String line, String lines, Map<String, String> variables)
      throws IOException {
    Path file =
        Files.writeString(folder.resolve("hosts"), String.valueOf(lines).replace(';', '\n'));
    List<String> words =
        List.of(line.split(" ", -1)).stream()
            .map(word -> word.equals("F") ? file.toString() : word)
            .toList();
    return new ArgumentReader("run", words, variables).read();
  }

  private static String hosts(JobRequest request) {
    return request.placement().hostOfRank().stream().map(Host::name).collect(joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -H a,b,a A                         |                                 | a a b
          -hosts a,b,a A                     |                                 | a b a
          -host a:2,b:2 -n 3 A               |                                 | a a b
          -H a -H b -n 5 A                   |                                 | a a a b b
          -hosts a:2,b:1 -n 7 A              |                                 | a a b a a b a
          -H a:3,b:1,c:2 --map-by node A     |                                 | a b c a c a
          -H a:2,b:2 --map-by slot A         |                                 | a a b b
          -H a,b -N 2 A                      |                                 | a a b b
          -H a:8,b:8 -npernode 1 A           |                                 | a b
          -H a:8,b:8 -pernode A              |                                 | a b
          -H a,b -map-by ppr:2:node -n 3 A   |                                 | a a b
          -hosts a,b -ppn 2 -n 6 A           |                                 | a a b b a a
          -N 2 A                             |                                 | localhost localhost
          -hostfile F -n 5 A                 | a;b;c                           | a a b b c
          -hostfile F -n 2 A                 | a;b;c                           | a b
          --hostfile F -n 4 A                | a slots=1;b                     | a b b b
          -hostfile F -n 4 --map-by node A   | a slots=4;b                     | a b a b
          -f F -n 5 A                        | a;b;c                           | a b c a b
          -machinefile F A                   | a:2;b;a                         | a a b a
          -hostfile F A                      | a;b;a;b                         | a a b b
          -hostfile F -n 6 A                 | a max_slots=2;b slots=1         | a a b b b b
          -hostfile F -H b A                 | a slots=2;b slots=2             | b
          -hostfile F -H b,a:2 A             | a slots=2;b slots=2             | b a a
          -H a:2,b:2 A : -n 2 B              |                                 | a a b
          -H a -np 1 A : -H b,c B : C        |                                 | a b c a
          A : -H b:2 B                       |                                 | localhost b b
          """)
  void placesAsTheFlagsOwnLauncherDoes(String line, String file, String hosts) throws IOException {
    assertThat(hosts(run(line, file, Map.of()))).isEqualTo(hosts);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          -H a,b -N 2 -n 5 A         |               | 5 ranks, but its hosts take at most 4
          -hostfile F -n 3 A         | a max_slots=2 | 3 ranks, but its hosts take at most 2
          -hostfile F A              | a slots=0     | take at most 0
          -hostfile F -H d A         | a             | the host d is not in
          -hostfile F -f F A         | a             | give one
          -H -oProxyCommand=x A      |               | -H: '-oProxyCommand=x' is not a host name
          -H a:5000 A                |               | 5000 ranks, but can have 4096
          -n 4000 A : -H b -n 97 B   |               | 4097 ranks, but can have 4096
          --map-by l3 A              |               | must be slot, node or ppr:N:node
          """)
  void refusesWithTheCause(String line, String file, String cause) {
    assertThatThrownBy(() -> run(line, file, Map.of()))
        .isInstanceOf(LaunchException.class)
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource({
    "A, C1 C1 C2 C2 C3 C3 C4, SRUN",
    "-n 3 A, C1 C1 C2, SRUN",
    "-ppn 1 A, C1 C2 C3 C4, SRUN",
    "-H c2:2 A, C2 C2, SRUN",
    "-H c2 A : -H other B, c2 other, SSH"
  })
  void usesSlurmsNodes(String line, String hosts, Starter starter) throws IOException {
    JobRequest request = run(line, "", SLURM);
    assertThat(hosts(request)).isEqualTo(hosts);
    assertThat(request.placement().starter()).isEqualTo(starter);
  }

  @Test
  void theUniverseHasAllSlotsAndAStepDoesNotHideTheJobsNodes() throws IOException {
    assertThat(run("-n 1 A", "", SLURM).placement().slots()).isEqualTo(7);
    Map<String, String> step =
        Map.of(
            "SLURM_JOB_NODELIST", "a,b",
            "SLURM_TASKS_PER_NODE", "1",
            "SLURM_JOB_CPUS_PER_NODE", "2,1");
    assertThat(hosts(run("A", "", step))).isEqualTo("a a b");
  }

  @Test
  void usesTheSlotsOfPbs() throws IOException {
    JobRequest request =
        run("A", "a;a;b;b", Map.of("PBS_NODEFILE", folder.resolve("hosts").toString()));
    assertThat(hosts(request)).isEqualTo("a a b b");
    assertThat(request.placement().starter()).isEqualTo(Starter.SSH);
  }

  @Test
  void aDryRunShowsEachRanksHostAndProgram() throws IOException {
    JobRequest request =
        run("-f F --dry-run A x : -n 2 B", "localhost:2;u@b port=22 ifhn=b-ib", Map.of());
    assertThat(DryRun.lines(request))
        .containsExactly(
            "rank 0 on localhost: A x",
            "rank 1 on localhost: B",
            "rank 2 on u@b port=22 ifhn=b-ib by ssh: B");
  }
}
