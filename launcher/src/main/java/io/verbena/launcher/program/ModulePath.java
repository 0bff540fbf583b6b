package io.verbena.launcher.program;

import io.verbena.launcher.support.LaunchException;
import java.lang.module.FindException;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.lang.module.ResolvedModule;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/**
 * What ranks need when their program has modules: then Verbena is a set of modules too. Any thread
 * may call.
 */
public final class ModulePath {
  public static final String OPTION = "--module-path=";

  private static final String VERBENA = "io.verbena";

  /** Those that call restricted methods. */
  private static final List<String> WITH_NATIVE_ACCESS =
      List.of(
          "io.verbena.core",
          "io.verbena.linux",
          "io.verbena.memreg",
          "io.verbena.spi",
          "io.verbena.ucx",
          "io.verbena.verbs",
          "jucx");

  private ModulePath() {}

  /** The program's JVM options, with Verbena on their module path if it has one or is a module. */
  public static List<String> complete(Program program, Installation installation, Dialect dialect) {
    List<String> options = new ArrayList<>();
    List<Path> own = List.of();
    for (String option : program.jvmOptions()) {
      if (option.startsWith(OPTION)) {
        own = entriesOf(option);
      } else {
        options.add(option);
      }
    }
    boolean isModule = program.form() == Program.Form.MODULE;
    if (own.isEmpty() && !isModule) {
      return options;
    }
    List<Path> path = installation.modulePath(dialect, own);
    List<String> names = new ArrayList<>();
    for (ModuleReference module : find(path)) {
      names.add(module.descriptor().name());
    }
    String main = program.name().split("/", 2)[0];
    if (isModule && !names.contains(main) && ModuleFinder.ofSystem().find(main).isEmpty()) {
      throw LaunchException.program(
          "there is no module " + main + " on the module path " + ClassPath.format(own));
    }
    options.add(OPTION + ClassPath.format(path));
    if (names.contains(VERBENA)) {
      options.add("--add-modules=" + VERBENA);
      names.retainAll(WITH_NATIVE_ACCESS);
      options.add("--enable-native-access=" + String.join(",", names));
    }
    return options;
  }

  /** A JVM option with its entries in other places, if it is a module path. */
  public static String withFiles(String option, UnaryOperator<Path> move) {
    return option.startsWith(OPTION)
        ? OPTION + ClassPath.format(entriesOf(option).stream().map(move).toList())
        : option;
  }

  private static List<Path> entriesOf(String option) {
    return ClassPath.parse(option.substring(OPTION.length()));
  }

  /** Absolute, and empty if it has none. */
  static List<Path> ofThisJvm() {
    return ClassPath.ofProperty("jdk.module.path");
  }

  /** The JVM options that give another JVM the modules of this one. */
  public static List<String> optionsOfThisJvm() {
    StringJoiner names = new StringJoiner(",");
    for (ResolvedModule module : ModuleLayer.boot().configuration().modules()) {
      if ("file".equals(module.reference().location().map(URI::getScheme).orElse(""))) {
        names.add(module.name());
      }
    }
    return names.length() == 0
        ? List.of()
        : List.of(OPTION + ClassPath.format(ofThisJvm()), "--add-modules=" + names);
  }

  /** The same code as a class path: a module path may name folders of modules. */
  static List<Path> modulesOn(List<Path> path) {
    List<Path> places = new ArrayList<>();
    for (ModuleReference module : find(path)) {
      places.add(Path.of(module.location().orElseThrow()));
    }
    places.sort(null);
    return places;
  }

  private static Iterable<ModuleReference> find(List<Path> path) {
    try {
      return ModuleFinder.of(path.toArray(new Path[0])).findAll();
    } catch (FindException e) {
      String cause = e.getCause() == null ? "" : ": " + e.getCause().getMessage();
      throw LaunchException.program("cannot read the module path: " + e.getMessage() + cause);
    }
  }
}
