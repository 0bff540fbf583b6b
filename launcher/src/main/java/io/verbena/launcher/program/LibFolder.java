package io.verbena.launcher.program;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The jars of the archive, or of a checkout's {@code dist/target}. Any thread may use it.
 *
 * <pre>
 * lib/              what ranks and the launcher need
 * lib/dialects/     a jar for each package mpi
 * tools/            the benchmarks and other tools, with their libraries
 * tools/dialects/   the benchmarks' calls in each dialect
 * </pre>
 */
public record LibFolder(Path lib) implements Installation {
  boolean isWhole() {
    return Files.isRegularFile(dialectIn(lib, Dialect.OPENMPI));
  }

  /** The dialect comes last, so that one ahead-of-time cache of the others suits every job. */
  @Override
  public List<Path> rankJars(Dialect dialect) {
    return withDialect(commonJars(), lib, dialect);
  }

  /** Without picocli, which ranks do not need and a program may bring in another version. */
  @Override
  public List<Path> commonJars() {
    List<Path> jars = launcherJars();
    jars.remove(picocli());
    return jars;
  }

  /** The launcher's module requires picocli, but a program's own version comes before this one. */
  @Override
  public List<Path> modulePath(Dialect dialect, List<Path> ofProgram) {
    List<Path> path = rankJars(dialect);
    path.addAll(ofProgram);
    path.add(picocli());
    return path;
  }

  @Override
  public List<Path> toolJars(Dialect dialect) {
    Path tools = lib.resolveSibling("tools");
    List<Path> jars = ClassPath.jarsIn(tools);
    jars.add(picocli());
    return withDialect(jars, tools, dialect);
  }

  @Override
  public List<Path> launcherJars() {
    return ClassPath.jarsIn(lib);
  }

  @Override
  public Dialect dialectOn(List<Path> classPath) {
    return classPath.contains(dialectIn(lib, Dialect.MPJ)) ? Dialect.MPJ : Dialect.OPENMPI;
  }

  private static List<Path> withDialect(List<Path> jars, Path folder, Dialect dialect) {
    List<Path> all = new ArrayList<>(jars);
    if (dialect != Dialect.NONE) {
      all.add(dialectIn(folder, dialect));
    }
    return all;
  }

  private static Path dialectIn(Path folder, Dialect dialect) {
    return folder.resolve("dialects", dialect.word() + ".jar");
  }

  private Path picocli() {
    return lib.resolve("picocli.jar");
  }
}
