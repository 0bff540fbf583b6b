package io.verbena.launcher.program;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Class paths, as lists of jars and folders. Any thread may call. */
public final class ClassPath {
  private ClassPath() {}

  /** Reads it as {@code java} does: {@code *} is a folder's jars, and nothing is this folder. */
  public static List<Path> parse(String text) {
    List<Path> entries = new ArrayList<>();
    for (String entry : text.split(File.pathSeparator, -1)) {
      if (new File(entry).getName().equals("*")) {
        entries.addAll(jarsIn(Path.of(entry.substring(0, entry.length() - 1) + ".").normalize()));
      } else {
        entries.add(Path.of(entry.isEmpty() ? "." : entry));
      }
    }
    return entries;
  }

  /** Absolute. */
  public static List<Path> ofThisJvm() {
    return ofProperty("java.class.path");
  }

  /** Absolute, and empty if the system property is. */
  static List<Path> ofProperty(String name) {
    String text = System.getProperty(name, "");
    List<Path> entries = text.isEmpty() ? new ArrayList<>() : parse(text);
    entries.replaceAll(entry -> entry.toAbsolutePath().normalize());
    return entries;
  }

  static List<Path> jarsIn(Path folder) {
    List<Path> jars = new ArrayList<>();
    String[] names = folder.toAbsolutePath().toFile().list();
    for (String name : names == null ? new String[0] : names) {
      if (name.endsWith(".jar") || name.endsWith(".JAR")) {
        jars.add(folder.resolve(name));
      }
    }
    jars.sort(null);
    return jars;
  }

  public static String format(List<Path> entries) {
    StringJoiner text = new StringJoiner(File.pathSeparator);
    for (Path entry : entries) {
      text.add(entry.toString());
    }
    return text.toString();
  }

  /** A loader that sees these entries and the JDK. */
  public static URLClassLoader open(List<Path> entries) throws IOException {
    URL[] urls = new URL[entries.size()];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = entries.get(i).toUri().toURL();
    }
    return new URLClassLoader(urls, ClassLoader.getPlatformClassLoader());
  }

  public static boolean holdsClass(List<Path> entries, String className) throws IOException {
    try (URLClassLoader loader = open(entries)) {
      return loader.findResource(className.replace('.', '/') + ".class") != null;
    }
  }
}
