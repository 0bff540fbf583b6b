package io.verbena.launcher;

import io.verbena.launcher.options.ArgumentReader;
import io.verbena.launcher.options.Commands;
import io.verbena.launcher.options.Flag;
import io.verbena.launcher.program.ClassPath;
import io.verbena.launcher.program.Dialect;
import io.verbena.launcher.program.Installation;
import io.verbena.launcher.program.JobRequest;
import io.verbena.launcher.support.LaunchException;
import io.verbena.spi.Setting;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Hands {@code verbena bench} over to the benchmarks' driver. That runs in this process, where the
 * signals arrive, and starts each of its jobs by {@code verbena run}.
 */
final class BenchDriver {
  private static final String DRIVER = "io.verbena.bench.driver.Driver";
  private static final String VOCABULARY = "io.verbena.bench.driver.Vocabulary";

  /** The script that started this launcher. Its time is part of a job's. */
  private static final String SCRIPT = "io.verbena.script";

  private BenchDriver() {}

  /** Gives the exit code. */
  static int run(ArgumentReader reader, JobRequest request, Installation installation)
      throws IOException {
    ClassLoader tools = openTools(installation);
    String script = System.getProperty(SCRIPT);
    if (script == null) {
      throw LaunchException.usage("the benchmarks start their jobs by bin/verbena, so use that");
    }
    List<String> run = new ArrayList<>(List.of(script, "run"));
    run.addAll(reader.launcherWords());
    run.addAll(List.of(Flag.RANKS.toString(), Integer.toString(request.ranks())));
    Map<String, Path> dialectJars = new LinkedHashMap<>();
    for (Dialect dialect : List.of(Dialect.OPENMPI, Dialect.MPJ)) {
      dialectJars.put(dialect.word(), installation.toolJars(dialect).getLast());
    }
    List<String> arguments =
        reader.asksForHelp() ? List.of("--help") : request.programs().getFirst().arguments();
    String help = Commands.help("bench");
    return call(tools, arguments, help, run, request.ranks(), chosen(request), dialectJars);
  }

  /** The driver's options, suites and benchmarks. */
  static List<String> words(Installation installation) throws IOException {
    try {
      Object words = openTools(installation).loadClass(VOCABULARY).getMethod("words").invoke(null);
      return ((List<?>) words).stream().map(String::valueOf).toList();
    } catch (ReflectiveOperationException e) {
      throw missing(e);
    }
  }

  /** The loader stays open, since the driver's shutdown hook may yet need classes. */
  private static ClassLoader openTools(Installation installation) throws IOException {
    List<Path> jars = new ArrayList<>(installation.rankJars(Dialect.NONE));
    jars.addAll(installation.toolJars(Dialect.NONE));
    return ClassPath.open(jars);
  }

  private static LaunchException missing(ReflectiveOperationException cause) {
    return LaunchException.program("the benchmarks are missing from the tools folder: " + cause);
  }

  private static int call(ClassLoader tools, Object... arguments) {
    try {
      Method execute =
          tools
              .loadClass(DRIVER)
              .getMethod(
                  "execute", List.class, String.class, List.class, int.class, Map.class, Map.class);
      return (int) execute.invoke(null, arguments);
    } catch (InvocationTargetException e) {
      throw new IllegalStateException(e.getCause());
    } catch (ReflectiveOperationException e) {
      throw missing(e);
    }
  }

  /** What differs from the defaults. */
  private static Map<String, String> chosen(JobRequest request) {
    Map<String, String> chosen = new LinkedHashMap<>();
    for (Setting setting : Setting.values()) {
      String value = request.settings().get(setting);
      if (!value.equals(setting.defaultValue())) {
        chosen.put(setting.flag().substring(2).replace('-', ' '), value);
      }
    }
    List<String> options = request.programs().getFirst().jvmOptions();
    if (!options.isEmpty()) {
      chosen.put("JVM options", String.join(" ", options));
    }
    return chosen;
  }
}
