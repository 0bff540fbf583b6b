package io.verbena.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs the cases through the launcher: one job for each configuration and setup. */
@Tag("slow")
class InProcessesTest {
  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> conforms() {
    Map<Suite.Setup, List<Suite.Variant>> jobs =
        Suite.variants().stream()
            .collect(
                Collectors.groupingBy(
                    Suite.Variant::setup, LinkedHashMap::new, Collectors.toList()));
    return Stream.of(Configuration.values())
        .flatMap(
            configuration ->
                jobs.keySet().stream()
                    .map(
                        setup ->
                            dynamicTest(
                                configuration + " " + setup,
                                () -> run(configuration, setup, jobs.get(setup)))));
  }

  private void run(Configuration configuration, Suite.Setup setup, List<Suite.Variant> variants)
      throws Exception {
    String classPath = System.getProperty("java.class.path");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-cp", classPath));
    command.addAll(List.of("io.verbena.launcher.Main", "run", "-n", "" + setup.ranks()));
    command.addAll(configuration.words(setup.flags()));
    command.addAll(List.of("-cp", classPath, "-ea"));
    command.add(setup.huge() ? "-Xmx4g" : "-Xmx512m");
    for (String property : List.of(Suite.FILTER_PROPERTY, Watchdog.PATIENCE_PROPERTY)) {
      if (System.getProperty(property) != null) {
        command.add("-D" + property + "=" + System.getProperty(property));
      }
    }
    command.addAll(List.of(SuiteJob.class.getName(), setup.toString()));

    Path output = folder.resolve("output");
    Path errors = folder.resolve("errors");
    Process launcher =
        new ProcessBuilder(command)
            .redirectOutput(output.toFile())
            .redirectError(errors.toFile())
            .start();
    try {
      launcher.getOutputStream().close();
      boolean ended = launcher.waitFor(Watchdog.PATIENCE.multipliedBy(5));
      List<String> passed = Files.readAllLines(output);
      String first =
          variants.stream()
              .filter(variant -> !passed.contains(SuiteJob.passed(variant)))
              .map(variant -> variant.name() + "\n")
              .findFirst()
              .orElse("");
      assertThat(first + Files.readString(errors))
          .as("over %s, the first case that did not pass, and the job's errors", configuration)
          .isEmpty();
      assertThat(ended).as("the job ends").isTrue();
      assertThat(launcher.exitValue()).isZero();
    } finally {
      launcher.destroy();
    }
  }
}
