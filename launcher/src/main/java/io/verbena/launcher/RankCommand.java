package io.verbena.launcher;

import io.verbena.spi.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/** Makes the command that starts a rank. What can be wrong with the program is found here, once. */
final class RankCommand {
  private static final String BENCH_CLASS = "io.verbena.bench.Bench";

  private final JobRequest request;
  private final Program program;
  private final List<Path> library;
  private final List<Path> programPath;
  private final List<String> options;

  private RankCommand(JobRequest request, List<Path> library) {
    this.request = request;
    this.program = request.programs().getFirst();
    this.library = library;
    this.programPath = ClassPath.parse(program.classPath() == null ? "." : program.classPath());
    this.options = new ArrayList<>();
    for (String option : program.jvmOptions()) {
      // It is for the compiler alone.
      if (!option.startsWith("--source=")) {
        options.add(option);
      }
    }
  }

  static List<String> of(JobRequest request, Installation installation)
      throws IOException, InterruptedException {
    return new RankCommand(request, installation.rankJars(request.dialect())).build(installation);
  }

  private List<String> build(Installation installation) throws IOException, InterruptedException {
    String main =
        switch (program.form()) {
          case SOURCE -> compile(existingFile());
          case JAR -> openJar(existingFile());
          case CLASS -> findClass(program.name());
          case COMMAND -> throw LaunchException.usage(program.name() + " is no Java program");
          case MODULE -> "--module=" + program.name();
          case INFO -> Info.class.getName();
          case BENCH -> {
            programPath.addAll(0, installation.benchJars());
            yield findClass(BENCH_CLASS);
          }
        };
    List<String> command = new ArrayList<>();
    String java = program.java();
    command.add(
        java != null ? java : Path.of(System.getProperty("java.home"), "bin", "java").toString());
    int cores = Runtime.getRuntime().availableProcessors();
    command.addAll(RankOptions.defaults(request.ranks(), cores, options, System.getenv()));
    if (options.equals(program.jvmOptions())) {
      command.addAll(AotCache.options(request, installation, System.getenv()));
    }
    command.addAll(options);
    for (Setting setting : Setting.values()) {
      command.add("-D" + setting.property() + "=" + request.settings().get(setting));
    }
    command.addAll(List.of("-cp", ClassPath.format(wholePath()), main));
    return command;
  }

  /** The library comes first, so that every rank runs the version that the launcher speaks. */
  private List<Path> wholePath() {
    List<Path> path = new ArrayList<>(library);
    path.addAll(programPath);
    return path;
  }

  private Path existingFile() {
    Path file = Path.of(program.name());
    if (!Files.isRegularFile(file)) {
      throw LaunchException.program("there is no file " + file);
    }
    return file;
  }

  private String compile(Path source) throws IOException {
    SourceCache.Entry compiled =
        SourceCache.ofUser(System.getenv()).compile(source, wholePath(), program.jvmOptions());
    programPath.addFirst(compiled.classes());
    // As with java, resources may lie beside the sources.
    programPath.add(compiled.sourceRoot());
    return compiled.mainClass();
  }

  /** {@code java -jar} would ignore the class path, so this does what it does with the manifest. */
  private String openJar(Path jar) throws IOException {
    Manifest manifest;
    try (JarFile file = new JarFile(jar.toFile(), false)) {
      manifest = file.getManifest();
    } catch (IOException e) {
      throw LaunchException.program("cannot read " + jar + " as a jar: " + e.getMessage());
    }
    Attributes attributes = manifest == null ? new Attributes() : manifest.getMainAttributes();
    String mainClass = attributes.getValue(Attributes.Name.MAIN_CLASS);
    if (mainClass == null) {
      throw LaunchException.program(
          jar + " has no Main-Class in its manifest; name the class: -cp " + jar + " MainClass");
    }
    for (String grant : List.of("Add-Exports", "Add-Opens")) {
      String packages = attributes.getValue(grant);
      for (String name : (packages == null ? "" : packages).split(" ", -1)) {
        if (!name.isEmpty()) {
          options.add("--" + grant.toLowerCase(Locale.ROOT) + "=" + name + "=ALL-UNNAMED");
        }
      }
    }
    if (program.classPath() == null) {
      programPath.clear();
    }
    programPath.addFirst(jar);
    return findClass(mainClass.strip());
  }

  private String findClass(String name) throws IOException {
    if (!ClassPath.holdsClass(programPath, name) && !hasModules()) {
      throw LaunchException.program(
          "there is no class " + name + " on the class path " + ClassPath.format(programPath));
    }
    return name;
  }

  private boolean hasModules() {
    return options.stream().anyMatch(option -> option.startsWith("--module-path="));
  }
}
