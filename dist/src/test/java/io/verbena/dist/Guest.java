package io.verbena.dist;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.verbena.dist.Launch.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.DynamicTest;

/** Gathers commands for one boot of the Soft-RoCE guest, and makes a test of each. */
final class Guest {
  /** Only a hang takes this long. */
  private static final int STEP_SECONDS = 600;

  private final Path folder;
  private final StringBuilder script = new StringBuilder();
  private final List<DynamicTest> tests = new ArrayList<>();

  Guest(Path folder) {
    this.folder = folder;
  }

  /** Changes the guest for the commands that follow. */
  void prepare(String shellCommand) {
    script.append(shellCommand).append('\n');
  }

  void test(String name, List<String> command, Consumer<Result> check) {
    String step = "step" + tests.size();
    String missing = command.contains(Launch.WITH_CONDA_UCX) ? Launch.whyWithout("CONDA_UCX") : "";
    if (missing.isEmpty()) {
      String words = command.stream().map(Guest::quote).collect(joining(" "));
      prepare(
          "timeout -k 5 %d %s >%3$s.out 2>%3$s.error && echo 0 >%3$s.code || echo $? >%3$s.code"
              .formatted(STEP_SECONDS, words, step));
    }
    tests.add(
        dynamicTest(
            name,
            () -> {
              assumeTrue(missing.isEmpty(), missing);
              Result result = resultOf(step);
              assertThatCode(() -> check.accept(result)).as(name).doesNotThrowAnyException();
            }));
  }

  private static String quote(String word) {
    return "'" + word.replace("'", "'\\''") + "'";
  }

  private Result resultOf(String step) throws IOException {
    return new Result(
        Integer.parseInt(Files.readString(folder.resolve(step + ".code")).strip()),
        Files.readString(folder.resolve(step + ".out")),
        Files.readString(folder.resolve(step + ".error")));
  }

  List<DynamicTest> boot() throws IOException, InterruptedException {
    Files.writeString(folder.resolve("steps"), script);
    String tool = Launch.ROOT.resolve("tools/with-soft-roce").toString();
    ProcessBuilder builder =
        new ProcessBuilder(tool, "env", "NO_VERBENA_BUILD=1", "sh", "-e", "steps");
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("GUEST_SECONDS", Integer.toString(4 * STEP_SECONDS));
    Path console = folder.resolve("console");
    builder.directory(folder.toFile()).redirectErrorStream(true).redirectOutput(console.toFile());
    assertThat(builder.start().waitFor()).as(Files.readString(console)).isZero();
    return tests;
  }
}
