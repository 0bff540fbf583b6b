package io.verbena.launcher.program;

import io.verbena.launcher.support.LaunchException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.MethodRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Stops a program that was written for the other package {@code mpi}, which would otherwise fail on
 * every rank with a missing method. Any thread may call.
 */
public final class DialectCheck {
  /** A program calls MPI within a few steps of its main class, and start-up waits for this. */
  private static final int MOST_CLASSES = 200;

  /** Both have these classes, and no program that does any work gets by without them. */
  private static final Set<String> TELLING =
      Set.of("mpi/MPI", "mpi/Comm", "mpi/Intracomm", "mpi/Request", "mpi/Status", "mpi/Datatype");

  private static final Set<String> IN_BOTH = Set.of("Init", "Finalize", "<init>", "clone");

  /** Compiles the program's source against these jars. */
  public interface Compiler<T> {
    T compile(List<Path> library) throws IOException;
  }

  private final Installation installation;
  private final Dialect chosen;
  private final Dialect other;

  public DialectCheck(Installation installation, Dialect chosen) {
    this.installation = installation;
    this.chosen = chosen;
    this.other = chosen == Dialect.OPENMPI ? Dialect.MPJ : Dialect.OPENMPI;
  }

  /** Gives the compiler's own errors only if the other dialect does not mend them. */
  public <T> T compile(String source, Compiler<T> compiler) throws IOException {
    try {
      return compiler.compile(installation.rankJars(chosen));
    } catch (LaunchException failure) {
      try {
        compiler.compile(installation.rankJars(other));
      } catch (LaunchException again) {
        throw failure;
      }
      throw refusal(source);
    }
  }

  /** Follows the classes that the main class names, up to the first that shows its dialect. */
  public void checkClasses(List<Path> programPath, String mainClass) throws IOException {
    if (chosen == Dialect.NONE) {
      return;
    }
    List<String> classes = new ArrayList<>(List.of(mainClass.replace('.', '/')));
    try (URLClassLoader program = ClassPath.open(programPath)) {
      for (int next = 0; next < Math.min(classes.size(), MOST_CLASSES); next++) {
        URL file = program.findResource(classes.get(next) + ".class");
        if (file != null && fits(file, classes, mainClass)) {
          return;
        }
      }
    }
  }

  /** Says whether the class is known to run. Adds the classes that it names. */
  private boolean fits(URL file, List<String> classes, String mainClass) throws IOException {
    boolean callsChosen = false;
    boolean callsVerbena = false;
    try (InputStream in = file.openStream()) {
      for (PoolEntry entry : ClassFile.of().parse(in.readAllBytes()).constantPool()) {
        if (entry instanceof MethodRefEntry call
            && TELLING.contains(call.owner().asInternalName())) {
          callsChosen |= isChosen(call, mainClass);
        } else if (entry instanceof ClassEntry type) {
          String name = type.asInternalName();
          callsVerbena |= name.equals("io/verbena/Mpi");
          if (!name.startsWith("java/") && !TELLING.contains(name) && !classes.contains(name)) {
            classes.add(name);
          }
        }
      }
    } catch (IllegalArgumentException malformed) {
      // The rank's JVM says what is wrong with it.
    }
    return callsChosen || callsVerbena;
  }

  /** MPJ's methods start with a capital. That spares most jobs a look into the jars. */
  private boolean isChosen(MethodRefEntry call, String mainClass) throws IOException {
    String name = call.name().stringValue();
    if (IN_BOTH.contains(name)) {
      return false;
    }
    String owner = call.owner().asInternalName().replace('/', '.');
    // The class MPI has both kinds of name in both dialects.
    if (Character.isUpperCase(name.charAt(0)) == (chosen == Dialect.MPJ)) {
      return !owner.equals("mpi.MPI");
    }
    if (!has(chosen, owner, name) && has(other, owner, name)) {
      throw refusal(mainClass + " calls " + owner + "." + name + ", so it");
    }
    return false;
  }

  private boolean has(Dialect dialect, String owner, String name) throws IOException {
    try (URLClassLoader library = ClassPath.open(installation.rankJars(dialect))) {
      for (Method method : Class.forName(owner, false, library).getMethods()) {
        if (method.getName().equals(name)) {
          return true;
        }
      }
      return false;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }

  private LaunchException refusal(String subject) {
    String library = other == Dialect.MPJ ? "MPJ Express" : "Open MPI's Java bindings";
    return LaunchException.program(
        subject + " is written for " + library + "; run it with --api " + other.word());
  }
}
