package io.verbena.launcher.job;

import io.verbena.launcher.agent.RankCommand;
import io.verbena.launcher.program.ClassPath;
import io.verbena.launcher.program.Dialect;
import io.verbena.launcher.program.DialectCheck;
import io.verbena.launcher.program.Info;
import io.verbena.launcher.program.Installation;
import io.verbena.launcher.program.JobRequest;
import io.verbena.launcher.program.ModulePath;
import io.verbena.launcher.program.Program;
import io.verbena.launcher.program.SourceCache;
import io.verbena.launcher.remote.Parcel;
import io.verbena.launcher.support.LaunchException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/**
 * Turns a program into a command. What can be wrong with the program is found here, once. Any
 * thread may call.
 */
public final class ProgramResolver {
  private final Program program;
  private final DialectCheck dialectCheck;
  private final List<Path> library;
  private final List<Path> programPath;
  private final List<String> options;
  private final List<String> optionsWithSource;

  private ProgramResolver(Program program, Dialect dialect, Installation installation) {
    this.program = program;
    this.dialectCheck = new DialectCheck(installation, dialect);
    this.library = installation.rankJars(dialect);
    this.programPath = ClassPath.parse(program.classPath() == null ? "." : program.classPath());
    this.options = new ArrayList<>();
    this.optionsWithSource = ModulePath.complete(program, installation, dialect);
    for (String option : optionsWithSource) {
      // It is for the compiler alone.
      if (!option.startsWith("--source=")) {
        options.add(option);
      }
    }
  }

  /** One command for each of the job's programs. */
  public static List<RankCommand> resolve(JobRequest request, Installation installation)
      throws IOException {
    List<RankCommand> commands = new ArrayList<>();
    for (Program program : request.programs()) {
      commands.add(new ProgramResolver(program, request.dialect(), installation).resolve());
    }
    return commands;
  }

  private RankCommand resolve() throws IOException {
    List<String> wrapper = new ArrayList<>(program.wrapper());
    String main =
        switch (program.form()) {
          case SOURCE -> compile(existingFile());
          case JAR -> openJar(existingFile());
          case CLASS -> findClass(program.name());
          case MODULE -> "--module=" + program.name();
          case INFO -> Info.class.getName();
          case COMMAND -> {
            wrapper.add(program.name());
            yield "";
          }
        };
    return new RankCommand(
        wrapper,
        !wrapper.isEmpty() && Parcel.isScript(wrapper.getFirst()),
        Objects.toString(program.java(), ""),
        options,
        wholePath(library),
        main,
        program.variables(),
        program.folder());
  }

  /** The library comes first, so that every rank runs the version that the launcher speaks. */
  private List<Path> wholePath(List<Path> jars) {
    List<Path> path = new ArrayList<>(jars);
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
    SourceCache cache = SourceCache.ofUser(System.getenv());
    SourceCache.Entry compiled =
        dialectCheck.compile(
            source.toString(), jars -> cache.compile(source, wholePath(jars), optionsWithSource));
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
    if (!ClassPath.holdsClass(programPath, name)
        && !ClassPath.holdsClass(library, name)
        && !hasModules()) {
      throw LaunchException.program(
          "there is no class " + name + " on the class path " + ClassPath.format(programPath));
    }
    dialectCheck.checkClasses(programPath, name);
    return name;
  }

  private boolean hasModules() {
    return options.stream().anyMatch(option -> option.startsWith(ModulePath.OPTION));
  }
}
