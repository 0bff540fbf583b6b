package io.verbena.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;

/** Runs batches when the first of their results is asked for, and makes a test of each case. */
final class Runner {
  /**
   * One batch leaves the guest's processors idle half of the time, but huge ones need its memory.
   */
  private static final int AT_ONCE = Sample.IS_THOROUGH ? 1 : 2;

  private final List<Batch> batches;
  private final List<String> prefix;
  private final Map<String, Report> reports = new HashMap<>();
  private boolean hasRun;

  private Runner(List<Batch> batches, List<String> prefix) {
    this.batches = batches;
    this.prefix = prefix;
  }

  static Stream<DynamicNode> onTheHost(Stream<Configuration> configurations) {
    return configurations
        .flatMap(configuration -> Batch.of(configuration).stream())
        .flatMap(batch -> new Runner(List.of(batch), List.of()).tests());
  }

  /** All in one boot. */
  static Stream<DynamicNode> inTheGuest(Stream<Configuration> configurations) {
    List<Batch> all = configurations.flatMap(each -> Batch.of(each).stream()).toList();
    return new Runner(all, List.of(Place.tool("with-soft-roce"))).tests();
  }

  private Stream<DynamicNode> tests() {
    return batches.stream().map(batch -> dynamicContainer(batch.name(), testsOf(batch)));
  }

  private Stream<DynamicNode> testsOf(Batch batch) {
    return Stream.concat(
        Stream.of(dynamicTest("ends well", () -> reportOf(batch).expectCleanEnd())),
        batch.names().stream()
            .map(name -> dynamicTest(name, () -> expectPassed(reportOf(batch), batch, name))));
  }

  private static void expectPassed(Report report, Batch batch, String name) {
    // What ended the batch early has failed a test of its own.
    assumeTrue(report.hasStarted(name), "the batch ended before it");
    assertThat(report.failureOf(name)).as("%s over %s", name, batch.configuration()).isEmpty();
  }

  private Report reportOf(Batch batch) throws IOException, InterruptedException {
    String missing = batch.configuration().whatIsMissing();
    assumeTrue(missing.isEmpty(), missing);
    if (!hasRun) {
      hasRun = true;
      run(batches.stream().filter(each -> each.configuration().whatIsMissing().isEmpty()).toList());
    }
    assertThat(reports).as("the batches that were run").containsKey(batch.name());
    return reports.get(batch.name());
  }

  private void run(List<Batch> runnable) throws IOException, InterruptedException {
    List<String> scripts = new ArrayList<>();
    for (Batch batch : runnable) {
      scripts.add(batch.writeScript().getFileName().toString());
    }
    Files.write(Batch.FOLDER.resolve("scripts"), scripts);
    List<String> command = new ArrayList<>(prefix);
    String xargs = "xargs -n 1 -P " + AT_ONCE + " --process-slot-var=" + Batch.SLOT;
    command.addAll(List.of("sh", "-c", xargs + " sh <scripts"));
    Path console = Batch.FOLDER.resolve("console");
    ProcessBuilder builder = new ProcessBuilder(command).directory(Batch.FOLDER.toFile());
    builder.environment().put("GUEST_SECONDS", "0");
    Process process =
        builder.redirectErrorStream(true).redirectOutput(Redirect.to(console.toFile())).start();
    try {
      awaitEndOrStall(process, runnable);
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
    for (Batch batch : runnable) {
      reports.put(batch.name(), batch.readReport());
    }
    assertThat(process.waitFor()).as(Files.readString(console)).isZero();
  }

  /** The cases watch themselves, so this is only for a command that is stuck outside them. */
  private static void awaitEndOrStall(Process process, List<Batch> running)
      throws InterruptedException {
    long before = -1;
    for (long now; (now = loggedBytes(running)) > before; before = now) {
      if (process.waitFor(running.getFirst().patience().multipliedBy(2))) {
        return;
      }
    }
  }

  private static long loggedBytes(List<Batch> running) {
    return running.stream().mapToLong(batch -> batch.file(".log").toFile().length()).sum();
  }
}
