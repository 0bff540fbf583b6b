package io.verbena.conformance;

import static java.util.stream.Collectors.joining;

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
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Cases that one command runs outside the test's JVM. Its script, plan and log stay in {@link
 * #FOLDER}.
 *
 * @param job its one job of processes; null if the ranks are threads, which makes jobs cheap
 */
record Batch(Configuration configuration, Setup job, List<String> names) {
  static final Path FOLDER = Path.of("target", "conformance").toAbsolutePath();

  /** Under emulation, compiling a method costs as much as interpreting it thousands of times. */
  private static final List<String> OPTIONS_IN_THE_GUEST =
      List.of(
          "-XX:TieredStopAtLevel=1",
          "-XX:CompileThresholdScaling=10",
          "-XX:+UseSerialGC",
          "-Xms400m",
          "-Xmn300m");

  /** The variable that tells apart the scripts which run at one time. */
  static final String SLOT = "BATCH_SLOT";

  /**
   * While the JVM patches code it puts a jump to itself there. If another core comes by just then,
   * QEMU may keep that jump for good. Ranks that are threads run the same code at the same time.
   */
  private static final String ON_ONE_CORE = "taskset -c $((" + SLOT + " % $(nproc))) ";

  private static final Pattern COLLECTIVE_OR_ONE_SIDED =
      Pattern.compile(
          "(.*(Collective|Window).*|Barrier|Block|Reduction|UserOp|Disagreement|Topology|TwoGroup"
              + "|PutAndGet|TargetType|Accumulate|Atomicity|ActiveTarget|Lock|BadAccess)Cases");

  static List<Batch> of(Configuration configuration) {
    Map<Setup, Batch> batches = new LinkedHashMap<>();
    for (Variant variant : Sample.of(configuration)) {
      if (configuration.spansHosts() && !isWorthHosts(variant)) {
        continue;
      }
      batches
          .computeIfAbsent(
              runsAsProcesses(configuration, variant) ? variant.setup() : null,
              job -> new Batch(configuration, job, new ArrayList<>()))
          .names
          .add(variant.name());
    }
    // JobTest itself covers the others.
    if (!configuration.places.isEmpty()
        && Sample.hasWholeJobs(configuration)
        && batches.containsKey(null)) {
      batches.get(null).names.addAll(SuiteInThreads.wholeJobTests());
    }
    return List.copyOf(batches.values());
  }

  private static boolean isWorthHosts(Variant variant) {
    Setup setup = variant.setup();
    String concept = variant.method().getDeclaringClass().getSimpleName();
    return setup.ranks() > 1
        && (Sample.IS_THOROUGH
            || (COLLECTIVE_OR_ONE_SIDED.matcher(concept).matches()
                && variant.runsInThreads()
                && setup.flags().isEmpty()
                && setup.ranks() <= 6));
  }

  /** Two ranks on each host, unless that would make it one host. */
  private List<String> hosts() {
    int each = job.ranks() == 2 ? 1 : 2;
    return IntStream.rangeClosed(1, Math.ceilDiv(job.ranks(), each))
        .mapToObj(number -> "host" + number + ":" + each)
        .toList();
  }

  /** Starting JVMs is slow, so beyond the basic configurations only some jobs are worth it. */
  private static boolean runsAsProcesses(Configuration configuration, Variant variant) {
    if (configuration.isInGuest()) {
      return configuration == Configuration.SHM_VERBS_AND_TCP
          || (Sample.IS_THOROUGH && variant.setup().huge());
    }
    return configuration.isBasic()
        || configuration.spansHosts()
        || !variant.runsInThreads()
        || variant.setup().equals(new Setup(2, "", false));
  }

  String name() {
    return configuration + " " + (job == null ? "in threads" : job);
  }

  Path file(String suffix) {
    return FOLDER.resolve(name().replaceAll("[ -]+", "-") + suffix);
  }

  Duration patience() {
    int slowness = !configuration.isInGuest() ? 1 : Sample.IS_THOROUGH ? 30 : 5;
    return Watchdog.PATIENCE.multipliedBy(slowness);
  }

  Path writeScript() throws IOException {
    Files.createDirectories(FOLDER);
    Files.write(file(".plan"), names);
    Files.writeString(file(".log"), "");
    Files.writeString(file(".status"), "none");
    String script =
        "%s%s >%s 2>&1\necho $? >%s\n"
            .formatted(
                configuration.isInGuest() && job == null ? ON_ONE_CORE : "",
                command().stream().map(Batch::quote).collect(joining(" ")),
                quote(file(".log")),
                quote(file(".status")));
    return Files.writeString(file(".sh"), script);
  }

  private static String quote(Object word) {
    return "'" + word.toString().replace("'", "'\\''") + "'";
  }

  Report readReport() throws IOException {
    return new Report(
        name(), names, Files.readString(file(".log")), Files.readString(file(".status")).strip());
  }

  private List<String> command() {
    String classPath = System.getProperty("java.class.path");
    List<String> command = new ArrayList<>();
    if (configuration.places.contains(Place.CONDA_UCX)) {
      command.add(Place.tool("with-conda-ucx"));
    }
    if (configuration.spansHosts()) {
      command.addAll(List.of(Place.tool("with-hosts"), "--docker", "" + hosts().size()));
    }
    command.addAll(List.of("env", "UCX_TLS=" + configuration.ucxTransports));
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("--enable-native-access=ALL-UNNAMED");
    if (job != null) {
      command.addAll(List.of("-Xint", "-cp", classPath));
      command.addAll(List.of("io.verbena.launcher.Main", "run", "-n", "" + job.ranks()));
      command.addAll(configuration.words(job.flags()));
      command.addAll(List.of("--aot-cache", "off"));
      if (configuration.spansHosts()) {
        command.addAll(List.of("--host", String.join(",", hosts())));
      }
    }
    command.addAll(List.of("-cp", classPath, "-ea"));
    command.add(job == null ? "-Xmx2g" : job.huge() ? "-Xmx4g" : "-Xmx512m");
    command.add("-D" + Watchdog.PATIENCE_PROPERTY + "=" + patience().toSeconds());
    command.add("-D" + Effort.PROPERTY + "=" + Sample.thinning(configuration));
    command.add("-Dthorough=" + Sample.IS_THOROUGH);
    if (configuration.isInGuest()) {
      command.addAll(OPTIONS_IN_THE_GUEST);
    } else if (configuration.spansHosts() && !Sample.IS_THOROUGH) {
      // In so short a job, the optimising compiler would take most of the time.
      command.add("-XX:TieredStopAtLevel=1");
    }
    Class<?> main = job == null ? SuiteInThreads.class : SuiteJob.class;
    command.addAll(List.of(main.getName(), configuration.name(), file(".plan").toString()));
    return command;
  }
}
