package io.verbena.bench.driver;

import io.verbena.bench.Api;
import io.verbena.bench.Bench;
import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;

/**
 * What the launcher has made of its part of the command line. Immutable.
 *
 * @param run the command {@code verbena run}, with the user's options for it
 * @param settings those that are not the default, by name, and the JVM options
 * @param dialectJars the benchmarks' calls in each dialect, by the word for it
 */
public record Launcher(
    List<String> run, int ranks, Map<String, String> settings, Map<String, Path> dialectJars) {

  /** As it was chosen, which may be "auto". */
  public String transport() {
    return settings.getOrDefault("transport", "auto");
  }

  /** Ranks get only the jars that they need, since each further one slows their start. */
  List<String> command(Api api, String mainClass, List<String> arguments) {
    String classPath = jarOf(Bench.class) + File.pathSeparator + jarOf(Histogram.class);
    if (api != Api.VERBENA) {
      classPath += File.pathSeparator + dialectJars.get(api.word());
    }
    List<String> command = new ArrayList<>(run);
    command.addAll(List.of("--api", api.word(), "-cp", classPath, mainClass));
    command.addAll(arguments);
    return command;
  }

  private static Path jarOf(Class<?> type) {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }
}
