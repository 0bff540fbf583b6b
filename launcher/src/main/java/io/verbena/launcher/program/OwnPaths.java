package io.verbena.launcher.program;

import io.verbena.launcher.support.LaunchException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Verbena as a build tool gives it: in a fat jar, or in jars among a program's others. Ranks get
 * this JVM's class path and module path, with whatever dialect is there. Any thread may call.
 */
public final class OwnPaths implements Installation {
  @Override
  public List<Path> rankJars(Dialect dialect) {
    return launcherJars();
  }

  @Override
  public List<Path> commonJars() {
    return List.of();
  }

  @Override
  public List<Path> modulePath(Dialect dialect, List<Path> ofProgram) {
    List<Path> path = new ArrayList<>(ModulePath.ofThisJvm());
    path.addAll(ofProgram);
    return path;
  }

  @Override
  public List<Path> toolJars(Dialect dialect) {
    throw LaunchException.program(
        "the benchmarks and other tools are not part of the Maven dependency;"
            + " use bin/verbena, from the archive or a checkout");
  }

  @Override
  public List<Path> launcherJars() {
    List<Path> jars = ModulePath.modulesOn(ModulePath.ofThisJvm());
    jars.addAll(ClassPath.ofThisJvm());
    return jars;
  }

  @Override
  public Dialect dialectOn(List<Path> classPath) {
    return Dialect.NONE;
  }
}
