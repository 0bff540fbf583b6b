package io.verbena.dist;

import static io.verbena.dist.Launch.concat;
import static io.verbena.dist.Launch.job;
import static io.verbena.dist.Launch.run;
import static io.verbena.dist.Launch.verbena;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.verbena.dist.Launch.Result;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Spawning, and separate jobs that meet at a port. */
class JoinedJobsIT {
  @TempDir Path folder;

  private static List<String> plainJava(String part) {
    String path = Launch.ROOT + "/dist/target/lib/*" + File.pathSeparator + Launch.TEST_CLASSES;
    String java = System.getProperty("java.home") + "/bin/java";
    return List.of(
        java, "--enable-native-access=ALL-UNNAMED", "-cp", path, Family.class.getName(), part);
  }

  @Test
  void plainJavaSpawnsJobsThatShareMemoryAndMeetEachOther() throws Exception {
    assertThat(run(folder, plainJava("parent")).lines())
        .containsExactly(
            "parent counts 3",
            "program 0 [] counts 3",
            "program 1 [a $b 'c'] counts 3",
            "4 ranks sum to 6",
            "rings 1");
  }

  @Test
  void theExampleSpawnsItsOwnSource() throws Exception {
    String source = Launch.ROOT.resolve("examples/Spawn.java").toString();
    assertThat(
            run(folder, verbena("run", "-n", "2", "--transport", "tcp", source, source, "2"))
                .lines())
        .containsExactly("2 workers find that pi is 3.14159");
  }

  @Test
  void childrenRunOnOtherHosts() throws Exception {
    assumeTrue(Launch.whyWithout("HOSTS").isEmpty(), Launch.whyWithout("HOSTS"));
    List<String> hosts = List.of(Launch.ROOT.resolve("tools/with-hosts").toString(), "2");
    assertThat(
            run(
                    folder,
                    concat(hosts, job("-n 1 -H host1", Family.class, "elsewhere", "host1,host2")))
                .lines())
        .containsExactly("host1 has 2", "host1 has 2", "host2 has 1");
  }

  @Test
  void childrenThatFailAreNamed() throws Exception {
    Result result = run(folder, job("-n 1", Family.class, "unlucky"));
    assertThat(result.out().lines())
        .satisfiesExactly(
            line ->
                assertThat(line).startsWith("SPAWN").contains("no.such.Program", "Family.java:"),
            line -> assertThat(line).startsWith("SPAWN").contains("at least one rank, not 0"),
            line -> assertThat(line).startsWith("PEER_LOST").contains("rank 0 of a connected job"));
    assertThat(result.exitCode()).isNotZero();
  }

  @Test
  void childrenEndWithAParentThatIsKilled() throws Exception {
    try (Launch parent = new Launch(folder, plainJava("waiting"))) {
      List<ProcessHandle> family =
          parent.awaitLines(2).stream()
              .map(pid -> ProcessHandle.of(Long.parseLong(pid)).orElseThrow())
              .toList();
      List<ProcessHandle> all = parent.process.descendants().toList();
      assertThat(all).containsAll(family);
      parent.process.destroyForcibly();
      Launch.await(
          "the children to end",
          () -> all.stream().allMatch(process -> process.info().command().isEmpty()));
    }
  }

  @Test
  void clientsFindAServerByNameUntilItEnds() throws Exception {
    Path names = folder.resolve("names");
    Map<String, String> variables =
        Map.of("VERBENA_NAME_FOLDER", names.toString(), "VERBENA_IFACE", "lo");
    try (Launch killed = new Launch(folder, variables, plainJava("server"))) {
      killed.awaitLines(1);
      killed.process.destroyForcibly().waitFor();
    }
    try (Launch server = new Launch(folder, variables, job("-n 2", Family.class, "server"))) {
      server.awaitLines(1);
      for (int client = 0; client < 2; client++) {
        assertThat(run(folder, variables, plainJava("client")).lines())
            .containsExactly("NAME", "the server says 21");
      }
      assertThat(server.finish().lines()).containsExactly("open");
    }
    assertThat(names).isEmptyDirectory();
    assertThat(run(folder, variables, plainJava("client")).lines()).containsExactly("no service");
  }
}
