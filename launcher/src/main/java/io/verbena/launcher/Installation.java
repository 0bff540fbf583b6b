package io.verbena.launcher;

import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Where Verbena's jars are: all in {@code lib}, but for the benchmarks' in {@code bench}. */
record Installation(Path home) {
  static Installation ofThisLauncher() {
    try {
      Path jar = Path.of(Main.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      return new Installation(jar.resolve("../..").normalize());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Without picocli, which ranks do not need and a program may bring in another version. */
  List<Path> rankJars() {
    List<Path> jars = new ArrayList<>(ClassPath.jarsIn(home.resolve("lib")));
    jars.remove(picocli());
    return jars;
  }

  /** The dialect comes last, so that one ahead-of-time cache of the others suits every job. */
  List<Path> rankJars(Dialect dialect) {
    List<Path> jars = rankJars();
    if (dialect != Dialect.NONE) {
      jars.add(jarOf(dialect));
    }
    return jars;
  }

  Path jarOf(Dialect dialect) {
    return home.resolve("lib", "dialects", dialect.word() + ".jar");
  }

  List<Path> benchJars(Dialect dialect) {
    List<Path> jars =
        new ArrayList<>(List.of(home.resolve("bench", "verbena-bench.jar"), picocli()));
    if (dialect != Dialect.NONE) {
      jars.add(home.resolve("bench", "dialects", dialect.word() + ".jar"));
    }
    return jars;
  }

  private Path picocli() {
    return home.resolve("lib", "picocli.jar");
  }
}
