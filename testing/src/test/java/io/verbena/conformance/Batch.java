package io.verbena.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.verbena.conformance.Suite.Setup;
import io.verbena.conformance.Suite.Variant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;

/** Cases that one command runs outside the test's JVM. Its output stays in {@link #FOLDER}. */
final class Batch {
  private static final Path FOLDER = Path.of("target", "conformance").toAbsolutePath();
  private static final int THINNING_IN_THE_GUEST = 20;

  /** Under emulation, compiling a method costs as much as interpreting it thousands of times. */
  private static final List<String> OPTIONS_IN_THE_GUEST =
      List.of("-XX:TieredStopAtLevel=1", "-XX:CompileThresholdScaling=10", "-XX:+UseSerialGC");

  private final Configuration configuration;

  /** Of its one job of processes. Null if the ranks are threads, and so jobs are cheap. */
  private final Setup setup;

  private final List<String> names = new ArrayList<>();
  private Report report;

  private Batch(Configuration configuration, Setup setup) {
    this.configuration = configuration;
    this.setup = setup;
  }

  /** A test for each case that the configuration runs. */
  static DynamicNode testsOf(Configuration configuration) {
    Map<Setup, Batch> batches = new LinkedHashMap<>();
    for (Variant variant : Sample.of(configuration)) {
      Setup job = runsAsProcesses(configuration, variant) ? variant.setup() : null;
      batches.computeIfAbsent(job, _ -> new Batch(configuration, job)).names.add(variant.name());
    }
    if (!configuration.places.isEmpty() && batches.containsKey(null)) {
      batches.get(null).names.addAll(SuiteInThreads.wholeJobTests());
    }
    return dynamicContainer(configuration.name(), batches.values().stream().flatMap(Batch::tests));
  }

  /** Starting JVMs is slow, so beyond the basic configurations only common jobs are worth it. */
  private static boolean runsAsProcesses(Configuration configuration, Variant variant) {
    if (configuration.isInGuest()) {
      return configuration == Configuration.SHM_VERBS_AND_TCP
          || (Sample.IS_THOROUGH && variant.setup().huge());
    }
    return configuration.isBasic()
        || !variant.runsInThreads()
        || variant.setup().equals(new Setup(2, "", false));
  }

  private Stream<DynamicNode> tests() {
    return Stream.concat(
        Stream.of(dynamicTest(name() + " ends well", () -> report().expectCleanEnd())),
        names.stream().map(name -> dynamicTest(name, () -> expectPassed(name))));
  }

  private void expectPassed(String name) throws Exception {
    // What ended the batch early has failed a test of its own.
    assumeTrue(report().hasStarted(name), "the batch ended before it");
    assertThat(report().failureOf(name)).as("%s over %s", name, configuration).isEmpty();
  }

  private String name() {
    return configuration + " " + (setup == null ? "in threads" : setup);
  }

  private Report report() throws Exception {
    configuration.places.forEach(Place::assumeInstalled);
    if (report == null) {
      report = run();
    }
    return report;
  }

  private Report run() throws IOException, InterruptedException {
    String file = name().replaceAll("[ -]+", "-");
    Path plan = Files.write(Files.createDirectories(FOLDER).resolve(file + ".plan"), names);
    Path output = FOLDER.resolve(file + ".log");
    ProcessBuilder builder = new ProcessBuilder(command(plan)).directory(FOLDER.toFile());
    builder.environment().put("GUEST_SECONDS", "0");
    Process process = builder.redirectErrorStream(true).redirectOutput(output.toFile()).start();
    process.getOutputStream().close();
    // The cases watch themselves, so this is only for a command that is stuck between them.
    long written = -1;
    while (written < Files.size(output)) {
      written = Files.size(output);
      if (process.waitFor(patience().multipliedBy(2))) {
        break;
      }
    }
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    int exitCode = process.destroyForcibly().waitFor();
    return new Report(name(), names, Files.readString(output), exitCode);
  }

  private Duration patience() {
    int slowness = !configuration.isInGuest() ? 1 : Sample.IS_THOROUGH ? 30 : 3;
    return Watchdog.PATIENCE.multipliedBy(slowness);
  }

  private List<String> command(Path plan) {
    String classPath = System.getProperty("java.class.path");
    List<String> command = new ArrayList<>();
    configuration.places.forEach(place -> command.addAll(place.prefix()));
    command.addAll(List.of("env", "UCX_TLS=" + configuration.ucxTransports));
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("--enable-native-access=ALL-UNNAMED");
    if (setup != null) {
      command.addAll(List.of("-XX:TieredStopAtLevel=0", "-cp", classPath));
      command.addAll(List.of("io.verbena.launcher.Main", "run", "-n", "" + setup.ranks()));
      command.addAll(configuration.words(setup.flags()));
      command.addAll(List.of("--aot-cache", "off"));
    }
    command.addAll(List.of("-cp", classPath, "-ea"));
    command.add(setup == null ? "-Xmx2g" : setup.huge() ? "-Xmx4g" : "-Xmx512m");
    command.add("-D" + Watchdog.PATIENCE_PROPERTY + "=" + patience().toSeconds());
    if (configuration.isInGuest()) {
      command.addAll(OPTIONS_IN_THE_GUEST);
      command.add("-D" + Effort.PROPERTY + "=" + (Sample.IS_THOROUGH ? 1 : THINNING_IN_THE_GUEST));
    }
    Class<?> main = setup == null ? SuiteInThreads.class : SuiteJob.class;
    command.addAll(List.of(main.getName(), configuration.name(), plan.toString()));
    return command;
  }
}
