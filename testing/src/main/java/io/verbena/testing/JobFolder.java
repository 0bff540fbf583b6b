package io.verbena.testing;

import static java.util.Comparator.comparing;

import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The private folder through which a test's JVM hands its system properties to the ranks, and they
 * hand back their failures. It also holds their temporary folders.
 */
record JobFolder(Path path) implements AutoCloseable {
  private static final String PROPERTIES = "properties";
  private static final String FAILURE = ".failure";

  private record Entry(Instant time, int rank, int size, Throwable thrown)
      implements Serializable {}

  static JobFolder create() throws IOException {
    JobFolder folder = new JobFolder(Files.createTempDirectory("verbena-test"));
    Properties properties = new Properties();
    for (String name : System.getProperties().stringPropertyNames()) {
      // A rank has its modules on the class path.
      if (!name.startsWith("jdk.module.")) {
        properties.setProperty(name, System.getProperty(name, ""));
      }
    }
    try (OutputStream out = Files.newOutputStream(folder.path.resolve(PROPERTIES))) {
      properties.store(out, null);
    }
    return folder;
  }

  /** Takes those of the test's system properties that this JVM lacks. */
  void adoptProperties() throws IOException {
    Properties properties = new Properties();
    try (InputStream in = Files.newInputStream(path.resolve(PROPERTIES))) {
      properties.load(in);
    }
    properties.forEach(System.getProperties()::putIfAbsent);
  }

  /** The same for every rank that gives this name. */
  Path temporaryFolder(String name) throws IOException {
    return Files.createDirectories(path.resolve("temporary-" + name));
  }

  void write(RankFailure failure) throws IOException {
    Entry entry = new Entry(Instant.now(), failure.rank(), failure.size(), failure.thrown());
    Path draft = path.resolve(failure.rank() + ".draft");
    try (ObjectOutputStream out = new LenientOutput(Files.newOutputStream(draft))) {
      out.writeObject(entry);
    }
    // The rank may be ended at any moment.
    Files.move(draft, path.resolve(failure.rank() + FAILURE), StandardCopyOption.ATOMIC_MOVE);
  }

  /** The earliest first, but those that may be consequences after all others. */
  List<RankFailure> failuresInOrder() throws IOException, ClassNotFoundException {
    List<Entry> entries = new ArrayList<>();
    try (Stream<Path> files = Files.list(path)) {
      for (Path file : files.filter(each -> each.toString().endsWith(FAILURE)).toList()) {
        try (ObjectInputStream in = new TestsInput(Files.newInputStream(file))) {
          entries.add((Entry) in.readObject());
        }
      }
    }
    return entries.stream()
        .sorted(comparing(Entry::time))
        .map(entry -> new RankFailure(entry.rank, entry.size, entry.thrown))
        .sorted(comparing(RankFailure::mayBeConsequence))
        .toList();
  }

  @Override
  public void close() throws IOException {
    try (Stream<Path> files = Files.walk(path)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }

  /** An exception with a field that cannot travel arrives without it. */
  private static final class LenientOutput extends ObjectOutputStream {
    LenientOutput(OutputStream out) throws IOException {
      super(out);
      enableReplaceObject(true);
    }

    @Override
    protected @Nullable Object replaceObject(Object object) {
      return object instanceof Serializable ? object : null;
    }
  }

  /** Finds the test's own exceptions, which this class's loader may not see. */
  private static final class TestsInput extends ObjectInputStream {
    TestsInput(InputStream in) throws IOException {
      super(in);
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass type)
        throws IOException, ClassNotFoundException {
      try {
        return Class.forName(type.getName(), false, Thread.currentThread().getContextClassLoader());
      } catch (ClassNotFoundException notTheTests) {
        return super.resolveClass(type);
      }
    }
  }
}
