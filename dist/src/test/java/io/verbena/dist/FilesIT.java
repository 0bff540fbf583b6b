package io.verbena.dist;

import static io.verbena.dist.Launch.concat;
import static io.verbena.dist.Launch.job;
import static io.verbena.dist.Launch.run;
import static io.verbena.dist.Launch.verbena;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.verbena.dist.Launch.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Parallel files among real processes, on real file systems, and beside MPICH. */
class FilesIT {
  @TempDir Path folder;

  @Test
  void filesGoBothWaysBetweenVerbenaAndMpich() throws Exception {
    String lack = Launch.whyWithout("MPICH");
    assumeTrue(lack.isEmpty(), lack);
    String source = Launch.ROOT.resolve("dist/src/test/c/files.c").toString();
    run(folder, List.of("mpicc.mpich", "-Wall", "-Wextra", source, "-o", "files")).lines();

    assertThat(checkpoint(4, "first")).containsExactly("steps 0 to 10 on 4 ranks, saved in first");
    mpich("checkpoint", "second");
    assertThat(folder.resolve("first")).hasSameBinaryContentAs(folder.resolve("second"));
    // Each now restarts from the other's file.
    assertThat(checkpoint(3, "second")).singleElement().asString().startsWith("steps 10 to 20");
    mpich("checkpoint", "first");
    assertThat(folder.resolve("first")).hasSameBinaryContentAs(folder.resolve("second"));

    run(folder, job("-n 3", FileTrials.class, "write-matrix", "ours")).lines();
    mpich("exchange", "ours", "theirs");
    assertThat(folder.resolve("ours")).hasSameBinaryContentAs(folder.resolve("theirs"));
    run(folder, job("-n 2 --transport tcp", FileTrials.class, "read-matrix", "theirs")).lines();
  }

  private List<String> checkpoint(int ranks, String file) throws Exception {
    String source = Launch.ROOT.resolve("examples/Checkpoint.java").toString();
    return run(folder, verbena("run", "-n", "" + ranks, source, file)).lines();
  }

  private void mpich(String... arguments) throws Exception {
    String job = "mpiexec.hydra -n 2 -launcher fork -localhost 127.0.0.1 ./files";
    List<String> command = concat(List.of(job.split(" ", -1)), List.of(arguments));
    run(folder, Map.of("UCX_TLS", "sm,self"), command).lines();
  }

  @Test
  void sievesAndAtomicAccessesKeepOutOfEachOthersWay() throws Exception {
    assertThat(run(folder, job("-n 3", FileTrials.class, "races", "data")).lines()).isEmpty();
  }

  @Test
  void everyRankHearsOfAFullDiskAndOfMissingPermissions() throws Exception {
    String lack = Launch.whyWithout("HOSTS");
    assumeTrue(lack.isEmpty(), "it needs the same namespaces: " + lack);
    // Without its capabilities, root too obeys a file's permissions.
    String setUp =
        """
        mkdir small frozen && touch secret blind && chmod 0 secret && chmod 200 blind &&
        mount -t tmpfs -o size=1m none small && mount -t tmpfs -o ro none frozen &&
        exec setpriv --bounding-set=-all --inh-caps=-all "$@"
        """;
    Result result =
        run(
            folder,
            concat(
                List.of("unshare", "--map-root-user", "--mount", "sh", "-c", setUp, "sh"),
                job("-n 2", FileTrials.class, "refusals", folder.toString())));
    List<String> lines = result.out().lines().toList();
    String full = "/small/full\\) at FileTrials.java:\\d+: .*No space left on device";
    for (int rank = 0; rank < 2; rank++) {
      String head = " rank " + rank + ": .*";
      assertThat(lines)
          .as(result.error())
          .anyMatch(line -> line.matches("secret ACCESS" + head + "/secret.*Permission denied"))
          .anyMatch(line -> line.matches("frozen READ_ONLY" + head + "/frozen/a.*Read-only.*"))
          .anyMatch(line -> line.matches("requested NO_SPACE" + head + "/small/full.*No space.*"));
      for (String call : List.of("preallocate", "one", "plain", "sieved", "gathered")) {
        assertThat(lines).anyMatch(line -> line.matches(call + " NO_SPACE" + head + full));
      }
    }
    assertThat(lines).hasSize(16);
    result.expectFailure("/small/full", "No space left on device");
    Path blind = folder.resolve("blind");
    Files.setPosixFilePermissions(blind, PosixFilePermissions.fromString("rw-------"));
    assertThat(blind).hasContent("aaaaaaaabaaaaaaa".repeat(9));
  }

  /** The program's own arrays and type take 240 MB, which leaves under 8 bytes a block. */
  @Test
  void tenMillionBlocksNeedNoMoreThanTheBuffers() throws Exception {
    String options = "-n 2 -Xmx300m -XX:+UseG1GC";
    assertThat(run(folder, job(options, FileTrials.class, "blocks", "data", "10000000")).lines())
        .hasSize(2)
        .allMatch(line -> Integer.parseInt(line.replaceAll("\\D", "")) < 16 << 10);
  }

  @Test
  @EnabledIfSystemProperty(named = "thorough", matches = "true")
  void transfersMayPassFourGibibytes() throws Exception {
    assertThat(run(folder, job("-n 2", FileTrials.class, "huge", "data")).lines()).isEmpty();
  }
}
