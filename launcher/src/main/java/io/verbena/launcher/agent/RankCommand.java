package io.verbena.launcher.agent;

import io.verbena.launcher.program.ClassPath;
import io.verbena.launcher.program.ModulePath;
import io.verbena.launcher.support.LaunchException;
import io.verbena.launcher.support.Words;
import io.verbena.spi.Setting;
import io.verbena.spi.Settings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How a program's ranks start, less what only their host can tell. Any thread may use it.
 *
 * @param wrapper the words before the JVM's; or the executable, if that is all there is
 * @param startsWithScript whether its first word is a script, which other hosts may need sent
 * @param java empty for the JVM that runs the host's agent
 * @param classPath whole, with Verbena's jars
 * @param main a class or a {@code --module} option; empty for an executable
 * @param folder the working folder, if the user chose one
 */
public record RankCommand(
    List<String> wrapper,
    boolean startsWithScript,
    String java,
    List<String> options,
    List<Path> classPath,
    String main,
    Map<String, String> variables,
    @Nullable Path folder) {
  private static final String JAVA_AGENT = "-javaagent:";

  public static Path ownJava() {
    return Path.of(System.getProperty("java.home"), "bin", "java");
  }

  static RankCommand read(Words.Reader in) {
    String folder = in.text();
    return new RankCommand(
        in.texts(),
        in.truth(),
        in.text(),
        in.texts(),
        in.list(in::path),
        in.text(),
        in.map(),
        folder.isEmpty() ? null : Path.of(folder));
  }

  void write(Words.Writer out) {
    out.add(Objects.toString(folder, ""));
    out.addList(wrapper);
    out.add(startsWithScript);
    out.add(java);
    out.addList(options);
    out.addList(classPath);
    out.add(main);
    out.addMap(variables);
  }

  public RankCommand withClassPath(List<Path> path) {
    return new RankCommand(wrapper, startsWithScript, java, options, path, main, variables, folder);
  }

  RankCommand withOption(String option) {
    List<String> all = new ArrayList<>(options);
    all.add(option);
    return new RankCommand(
        wrapper, startsWithScript, java, all, classPath, main, variables, folder);
  }

  /** The same command, with each file of code that it names in another place. */
  RankCommand withFiles(UnaryOperator<Path> move) {
    List<String> words = new ArrayList<>(wrapper);
    if (startsWithScript) {
      words.set(0, move.apply(Path.of(words.getFirst())).toString());
    }
    return new RankCommand(
        words,
        startsWithScript,
        java,
        options.stream().map(option -> withFiles(option, move)).toList(),
        classPath.stream().map(move).toList(),
        main,
        variables,
        folder);
  }

  private static String withFiles(String option, UnaryOperator<Path> move) {
    if (option.startsWith(JAVA_AGENT)) {
      String[] parts = option.substring(JAVA_AGENT.length()).split("=", 2);
      parts[0] = move.apply(Path.of(parts[0])).toString();
      return JAVA_AGENT + String.join("=", parts);
    }
    return ModulePath.withFiles(option, move);
  }

  /** On this host. The caller adds each rank's own arguments and variables. */
  public ProcessBuilder builder(HostPlan plan) throws IOException, InterruptedException {
    ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(wrapper));
    Map<String, String> environment = builder.environment();
    // These are of a job that this one runs inside.
    environment
        .keySet()
        .removeIf(name -> name.startsWith(Settings.JOB_VARIABLE_PREFIX) || name.equals("PMI_FD"));
    if (main.isEmpty()) {
      offerJava(environment, plan.settingsOfRanks());
    }
    environment.putAll(variables);
    environment.putAll(plan.variables());
    if (!main.isEmpty()) {
      builder.command().addAll(jvmWords(plan, environment));
    }
    Path chosen = folder == null ? plan.folder() : folder;
    if (chosen.equals(Path.of("").toAbsolutePath())) {
      return builder;
    }
    if (chosen.toFile().isDirectory()) {
      builder.directory(chosen.toFile());
      environment.put("PWD", chosen.toString());
    } else if (folder != null) {
      throw LaunchException.program("there is no folder " + folder);
    }
    return builder;
  }

  /** So that a plain {@code java App} in a script is a rank like any other. */
  private void offerJava(Map<String, String> environment, Settings settings) {
    String path = environment.getOrDefault("PATH", "/usr/bin:/bin");
    environment.put("PATH", ownJava().getParent() + File.pathSeparator + path);
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    environment.put("CLASSPATH", ClassPath.format(classPath));
    for (Setting setting : Setting.values()) {
      environment.put(setting.variable(), settings.get(setting));
    }
  }

  private List<String> jvmWords(HostPlan plan, Map<String, String> environment)
      throws IOException, InterruptedException {
    List<String> words = new ArrayList<>();
    words.add(java.isEmpty() ? ownJava().toString() : java);
    int cores = Runtime.getRuntime().availableProcessors();
    words.addAll(RankOptions.defaults(plan.ranks().size(), cores, options, environment));
    words.addAll(AotCache.options(plan, this, environment));
    words.addAll(options);
    Settings settings = plan.settingsOfRanks();
    for (Setting setting : Setting.values()) {
      words.add("-D" + setting.property() + "=" + settings.get(setting));
    }
    words.addAll(List.of("-cp", ClassPath.format(classPath), main));
    return words;
  }
}
