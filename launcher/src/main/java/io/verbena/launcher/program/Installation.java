package io.verbena.launcher.program;

import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;

/** Where this launcher finds the rest of Verbena. Any thread may use it. */
public sealed interface Installation permits LibFolder, OwnPaths {
  static Installation ofThisLauncher() {
    LibFolder folder = new LibFolder(placeOf(Installation.class).resolve("..").normalize());
    return folder.isWhole() ? folder : new OwnPaths();
  }

  /** The jar or the folder that a class came from. */
  static Path placeOf(Class<?> type) {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  /** What comes first on a rank's class path. */
  List<Path> rankJars(Dialect dialect);

  /**
   * The first of those, if they are the same for every job and lie in one folder. Then they are
   * cached ahead of time, and shipped as that folder.
   */
  List<Path> commonJars();

  /** A rank's whole module path, if its program has one. */
  List<Path> modulePath(Dialect dialect, List<Path> ofProgram);

  /** What the benchmarks and the other tools need beside {@link #rankJars}. */
  List<Path> toolJars(Dialect dialect);

  /** The class path of another launcher. */
  List<Path> launcherJars();

  /** The dialect that {@link #rankJars} has put on a rank's class path. */
  Dialect dialectOn(List<Path> classPath);
}
