package io.verbena.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.lang.management.ManagementFactory;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What makes the JVM of a rank like this one. */
final class RankJvm {
  static final Charset OUTPUT_CHARSET = UTF_8;

  private RankJvm() {}

  /**
   * @param tested the class whose assertions tell whether the ranks' are enabled
   */
  static List<String> options(Class<?> tested) {
    List<String> options = new ArrayList<>();
    options.add("-Dstdout.encoding=" + OUTPUT_CHARSET);
    options.add("-Dstderr.encoding=" + OUTPUT_CHARSET);
    if (tested.desiredAssertionStatus()) {
      options.add("-ea");
    }
    if (ManagementFactory.getRuntimeMXBean().getInputArguments().contains("--enable-preview")) {
      options.add("--enable-preview");
    }
    return options;
  }

  /**
   * What test runners keep off this JVM's class path: the tests that they patch into a module, and
   * wherever these classes come from.
   */
  static List<Path> classPath(List<Class<?>> needed) {
    Set<Path> entries = new LinkedHashSet<>();
    for (String option : ManagementFactory.getRuntimeMXBean().getInputArguments()) {
      if (option.startsWith("--patch-module=")) {
        Stream.of(option.split("=", 3)[2].split(File.pathSeparator, -1))
            .map(Path::of)
            .forEach(entries::add);
      }
    }
    for (Class<?> type : needed) {
      for (ClassLoader loader = type.getClassLoader();
          loader instanceof URLClassLoader list;
          loader = loader.getParent()) {
        List.of(list.getURLs()).forEach(location -> add(location, entries));
      }
      CodeSource source = type.getProtectionDomain().getCodeSource();
      if (source != null && source.getLocation() != null) {
        add(source.getLocation(), entries);
      }
    }
    return List.copyOf(entries);
  }

  private static void add(URL location, Set<Path> entries) {
    try {
      if (location.getProtocol().equals("file")) {
        entries.add(Path.of(location.toURI()));
      }
    } catch (URISyntaxException notEscaped) {
      entries.add(Path.of(location.getPath()));
    }
  }
}
