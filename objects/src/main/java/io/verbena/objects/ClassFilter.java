package io.verbena.objects;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.constantpool.ClassEntry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Which classes a message may name. It decides by the name, and loads only what passes. */
final class ClassFilter {
  private static final Set<String> JDK_PACKAGES =
      Set.of(
          "java.lang",
          "java.math",
          "java.time",
          "java.time.chrono",
          "java.time.zone",
          "java.util",
          "java.util.concurrent",
          "java.util.concurrent.atomic",
          "java.util.concurrent.locks");

  private static final int LONGEST_NAME = 65_535;
  private static final int LONGEST_NAME_SHOWN = 200;

  /** The names that each loader is known to have plain classes for. */
  private static final Map<ClassLoader, Set<String>> PLAIN =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final Map<String, Class<?>> declared;
  private final List<Predicate<String>> tests;
  private final List<ClassLoader> loaders;

  private ClassFilter(
      Map<String, Class<?>> declared, List<Predicate<String>> tests, List<ClassLoader> loaders) {
    this.declared = declared;
    this.tests = tests;
    this.loaders = loaders;
  }

  /**
   * Looks for other classes beside one of the program's, and then where the calling thread would.
   */
  static ClassFilter of(Map<String, Class<?>> declared, Class<?> neighbour) {
    List<ClassLoader> loaders = new ArrayList<>(3);
    addLoader(loaders, neighbour.getClassLoader());
    addLoader(loaders, Thread.currentThread().getContextClassLoader());
    addLoader(loaders, ClassLoader.getSystemClassLoader());
    return new ClassFilter(declared, List.of(), loaders);
  }

  private static void addLoader(List<ClassLoader> loaders, @Nullable ClassLoader loader) {
    if (loader != null && !loaders.contains(loader)) {
      loaders.add(loader);
    }
  }

  ClassFilter allowing(Map<String, Class<?>> classes) {
    Map<String, Class<?>> more = new HashMap<>(declared);
    more.putAll(classes);
    return new ClassFilter(more, tests, loaders);
  }

  ClassFilter allowing(Predicate<String> test) {
    List<Predicate<String>> more = new ArrayList<>(tests);
    more.add(test);
    return new ClassFilter(declared, more, loaders);
  }

  /** Takes a name as {@link Class#getName} gives it. */
  Class<?> load(String name) {
    Class<?> known = declared.get(name);
    if (known != null) {
      return known;
    }
    if (name.length() > LONGEST_NAME || name.contains("/")) {
      throw noClass(name);
    }
    if (name.startsWith("[")) {
      return loadArray(name);
    }
    boolean allowed = isAllowed(name);
    for (ClassLoader loader : loaders) {
      try {
        if (allowed || isPlain(name, loader)) {
          return Class.forName(name, false, loader);
        }
      } catch (ClassNotFoundException _) {
        // The next loader may have it.
      }
    }
    throw allowed
        ? noClass(name)
        : new Refusal(
            "the filter refuses "
                + shown(name)
                + ", which is no record or enum on the class path: see ObjectChannel.allowing");
  }

  private Class<?> loadArray(String name) {
    int dimensions = name.lastIndexOf('[') + 1;
    String element = name.substring(dimensions);
    if (!element.startsWith("L") || !element.endsWith(";")) {
      try {
        // Only an array of primitives can have such a name.
        return Class.forName(name, false, null);
      } catch (ClassNotFoundException _) {
        throw noClass(name);
      }
    }
    Class<?> type = load(element.substring(1, element.length() - 1));
    for (int i = 0; i < dimensions; i++) {
      type = type.arrayType();
    }
    return type;
  }

  private boolean isAllowed(String name) {
    if (JDK_PACKAGES.contains(name.substring(0, Math.max(0, name.lastIndexOf('.'))))) {
      return true;
    }
    for (Predicate<String> test : tests) {
      if (test.test(name)) {
        return true;
      }
    }
    return false;
  }

  /** Whether it is a record, an enum or an interface. Its file tells that without loading it. */
  private static boolean isPlain(String name, ClassLoader loader) {
    Set<String> plain = PLAIN.computeIfAbsent(loader, _ -> ConcurrentHashMap.newKeySet());
    if (plain.contains(name)) {
      return true;
    }
    try (InputStream file = loader.getResourceAsStream(name.replace('.', '/') + ".class")) {
      if (file == null) {
        return false;
      }
      ClassModel model = ClassFile.of().parse(file.readAllBytes());
      String parent = model.superclass().map(ClassEntry::asInternalName).orElse("");
      if (parent.equals("java/lang/Record")
          || (model.flags().flagsMask() & (ClassFile.ACC_ENUM | ClassFile.ACC_INTERFACE)) != 0) {
        plain.add(name);
      }
      return plain.contains(name);
    } catch (IOException e) {
      throw Refusal.of(e, "reading the class file of " + name);
    }
  }

  private static Refusal noClass(String name) {
    return new Refusal("there is no class " + shown(name) + " on the class path");
  }

  private static String shown(String name) {
    return name.length() <= LONGEST_NAME_SHOWN
        ? name
        : name.substring(0, LONGEST_NAME_SHOWN) + "...";
  }
}
