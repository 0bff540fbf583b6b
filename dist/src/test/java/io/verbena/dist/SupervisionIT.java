package io.verbena.dist;

import static io.verbena.dist.Launch.concat;
import static io.verbena.dist.Launch.job;
import static io.verbena.dist.Launch.run;
import static io.verbena.dist.Launch.verbena;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.dist.Launch.Result;
import io.verbena.spi.ProcessManager;
import io.verbena.spi.Settings;
import io.verbena.spi.Spawner;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What the launcher does for ranks that are wrapped, spawned, stuck or dead. */
@EnabledOnOs(OS.LINUX)
class SupervisionIT {
  @TempDir Path folder;

  /** The last rank does as it is told, and the others need a barrier to finish. */
  static class Team {
    static void main(String[] arguments) throws Exception {
      boolean last = Rank.number() == Integer.parseInt(System.getenv("PMI_SIZE")) - 1;
      if (last && arguments[0].equals("early")) {
        Runtime.getRuntime().halt(5);
      }
      ProcessManager manager = Rank.join();
      manager.listen(new Rank.Hearer(manager));
      manager.barrier();
      if (last && arguments[0].equals("late")) {
        Runtime.getRuntime().halt(5);
      }
      manager.barrier();
      IO.println("rank " + manager.rank() + " passed");
      manager.finish();
    }
  }

  @Test
  void survivorsHearOfADeathBeforeOrAfterTheyJoinAndFinishTheJob() throws Exception {
    for (String when : List.of("early", "late")) {
      Result result = run(folder, job("-n 3 --survive", Team.class, when));
      for (int rank = 0; rank < 2; rank++) {
        assertThat(result.out().lines())
            .containsSubsequence(
                "rank " + rank + " lost rank 2: rank 2 exited with code 5",
                "rank " + rank + " passed");
      }
      assertThat(result.error()).isEqualTo("verbena: rank 2 exited with code 5; the job goes on\n");
      assertThat(result.exitCode()).isZero();
    }
  }

  @Test
  void aScriptStartsRanksWithPlainJavaAndCannotHideTheirDeath() throws Exception {
    String script = "java '" + Team.class.getName() + "' late; sleep 300";
    Result result =
        run(folder, verbena("run", "-n", "2", "-cp", Launch.TEST_CLASSES, "sh", "-c", script));
    assertThat(result.error()).endsWith("verbena: rank 1 lost its JVM while its wrapper ran on\n");
    assertThat(result.exitCode()).isOne();
  }

  @Test
  void ranksOfAnotherVersionAreRefusedOnce() throws Exception {
    Path other =
        Files.copy(
            Launch.ROOT.resolve("dist/target/lib/verbena-launcher.jar"),
            folder.resolve("other.jar"));
    try (FileSystem jar = FileSystems.newFileSystem(other)) {
      Path manifest = jar.getPath("META-INF/MANIFEST.MF");
      Files.writeString(
          manifest,
          Files.readString(manifest).replaceAll("(Implementation-Version:).*", "$1 0.0.7"));
    }
    String script = "java -cp \"other.jar:$CLASSPATH\" '" + Team.class.getName() + "' never";
    Result result =
        run(folder, verbena("run", "-n", "2", "-cp", Launch.TEST_CLASSES, "sh", "-c", script));
    assertThat(result.error()).containsOnlyOnce("runs Verbena 0.0.7, but the launcher is");
    assertThat(result.exitCode()).isOne();
  }

  static class Spawning {
    static void main(String[] arguments) {
      if (arguments.length > 0) {
        ProcessManager manager = Rank.join();
        IO.println(
            List.of(
                manager.programNumber(),
                manager.parentPort(),
                System.getProperty("user.dir"),
                String.valueOf(System.getenv("B")),
                List.of(arguments)));
        manager.finish();
        return;
      }
      Spawner spawner = ServiceLoader.load(Spawner.class).findFirst().orElseThrow();
      String self = Spawning.class.getName();
      List<Spawner.Command> two =
          List.of(
              new Spawner.Command(
                  self,
                  List.of(":", "-n"),
                  1,
                  Map.of("wdir", "/usr", "env", "A=1\nB=2 3", "other", "")),
              new Spawner.Command(
                  "java", List.of("-cp", ".:" + System.getenv("TESTS"), self, "x"), 1, Map.of()));
      spawner.spawn(two, "port", Settings.defaults()).join();
      try {
        Spawner.Command failing =
            new Spawner.Command("fail", List.of(), 2, Map.of("path", "none:tools"));
        spawner.spawn(List.of(failing), "port", Settings.defaults()).join();
      } catch (CompletionException e) {
        IO.println(e.getCause().getMessage());
      }
    }
  }

  @Test
  void spawnedJobsFollowTheirHintsAndFailWithOneMessage() throws Exception {
    Path tool = Files.createDirectory(folder.resolve("tools")).resolve("fail");
    Files.writeString(tool, "#!/bin/sh\n[ $PMI_RANK = 1 ] && exit 7\nsleep 300\n");
    assertThat(tool.toFile().setExecutable(true)).isTrue();
    assertThat(
            run(folder, Map.of("TESTS", Launch.TEST_CLASSES), job("-n 1", Spawning.class)).lines())
        .containsExactlyInAnyOrder(
            "[0, port, /usr, 2 3, [:, -n]]",
            "[1, port, " + folder.toRealPath() + ", null, [x]]",
            "rank 1 exited with code 7");
  }

  @Test
  void sigquitAndATimeLimitShowTheRanks() throws Exception {
    List<String> sleepers = List.of("-n", "2", "sh", "-c", "echo up; exec sleep 300");
    List<String> oneStream = List.of("sh", "-c", "exec \"$@\" 2>&1", "sh", Launch.VERBENA, "run");
    try (Launch launch = new Launch(folder, concat(oneStream, sleepers))) {
      launch.awaitLines(2);
      List<String> quit =
          List.of("sh", "-c", "kill -QUIT $0; sleep 0.2", "" + launch.process.pid());
      Launch.await(
          "a report",
          () -> run(folder, quit).exitCode() != 0 || launch.out().contains("ranks 0-1"));
      assertThat(launch.out()).contains("ranks 0-1").doesNotContain("thread dump");
      assertThat(launch.process.isAlive()).isTrue();
    }
    Result result = run(folder, concat(verbena("run", "--timeout", "1"), sleepers));
    assertThat(result.error()).containsSubsequence("time limit of 1 s", "ranks 0-1");
    assertThat(result.exitCode()).isEqualTo(124);
  }
}
