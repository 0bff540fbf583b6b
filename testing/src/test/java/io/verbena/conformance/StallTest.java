package io.verbena.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@link Stalls}, all at once, since they mostly wait. */
@Tag("slow")
class StallTest {
  /** What each prints. */
  private static final Map<String, String> RUNS =
      Map.of(
          "everyKindOfWait SHM", "",
          "everyKindOfWait TCP", "",
          "aRingAfterParallelWork SHM", "",
          "aFloodAndAnEarlyFinish SHM_AND_TCP", "",
          "waitsThatMayEnd SHM", "",
          "threadsThatMaySend TCP", "",
          "aRankThatComputes SHM", "",
          "anUntidyFinish TCP",
              """
              verbena: rank 1 finishes with messages that it never received:
                message(source=0, tag=4) of 2 INT on world, and 498 more like it
                message(source=0, tag=2) of 1 LONG on world
                message(source=0, tag=1) of 0 BYTE on early
              verbena: rank 1 finishes with requests that never completed:
                receive(source=0, tag=3) on world
              verbena: rank 1 finishes with requests that failed unseen:
                receive(source=0, tag=4) on world: the message has 2 INT, but the buffer holds 1
              """);

  @TempDir Path folder;
  private final List<Process> processes = new ArrayList<>();

  @TestFactory
  List<DynamicTest> verdicts() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    for (String run : RUNS.keySet()) {
      List<String> command = new ArrayList<>();
      command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
      command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-XX:TieredStopAtLevel=1"));
      command.addAll(List.of("-cp", System.getProperty("java.class.path"), Stalls.class.getName()));
      command.addAll(List.of(run.split(" ")));
      Path output = folder.resolve(run);
      Process process =
          new ProcessBuilder(command)
              .redirectErrorStream(true)
              .redirectOutput(output.toFile())
              .start();
      processes.add(process);
      tests.add(
          dynamicTest(
              run,
              () -> {
                boolean hasEnded = process.waitFor(Watchdog.PATIENCE);
                assertThat(Files.readString(output)).isEqualTo(RUNS.get(run));
                assertThat(hasEnded).isTrue();
                assertThat(process.exitValue()).isZero();
              }));
    }
    return tests;
  }

  @AfterEach
  void endAll() {
    processes.forEach(Process::destroyForcibly);
  }
}
