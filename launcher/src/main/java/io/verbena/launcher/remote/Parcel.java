package io.verbena.launcher.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.verbena.launcher.support.CacheFolder;
import io.verbena.spi.Secrets;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A jar, a script or a folder of classes that another host may lack. A folder on the class path may
 * well be the user's home, so of one that holds much else only the code counts. Any thread may
 * call.
 */
public final class Parcel {
  static final int MOST_RESOURCES = 20_000;
  static final long MOST_RESOURCE_BYTES = 64 << 20;

  private final Path root;
  private final List<String> files = new ArrayList<>();
  private final List<String> facts = new ArrayList<>();
  private boolean lacksResources;
  private @Nullable String name;

  private Parcel(Path root) {
    this.root = root;
  }

  /** The path is absolute, and exists. */
  static Parcel of(Path path) {
    Parcel parcel = new Parcel(path);
    if (Files.isDirectory(path)) {
      parcel.walk();
    } else {
      parcel.add("", attributesOf(path));
    }
    return parcel;
  }

  /** Where it lies within a folder that is named by its content. */
  static Path placeIn(Path entry, Path original) {
    return entry.resolve(Objects.toString(original.getFileName(), "root"));
  }

  /** The name by content of a file, or of these files in a folder. */
  static String nameOf(Path root, List<String> files) throws IOException {
    MessageDigest digest = Secrets.newDigest();
    digest.update(placeIn(Path.of(""), root).toString().getBytes(UTF_8));
    for (String file : files) {
      Path path = root.resolve(file);
      if (Files.isReadable(path)) {
        digest.update(("\0" + file + "\0" + Files.size(path) + "\0").getBytes(UTF_8));
        try (InputStream in = Files.newInputStream(path)) {
          in.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
        }
      }
    }
    return Secrets.nameFor(digest);
  }

  /** Whether the word is the path of a script. Other executables are each host's own. */
  public static boolean isScript(String word) {
    if (!word.contains(File.separator)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(Path.of(word))) {
      return in.read() == '#' && in.read() == '!';
    } catch (IOException notHere) {
      return false;
    }
  }

  /** From its own path, so a single file's is empty. */
  List<String> files() {
    return files;
  }

  boolean lacksResources() {
    return lacksResources;
  }

  /** Equal on two hosts if they see the very same files, which takes no reading to tell. */
  String stamp() {
    return CacheFolder.nameFor(facts);
  }

  /** Equal for equal content. */
  synchronized String name() throws IOException {
    if (name == null) {
      name = nameOf(root, files);
    }
    return name;
  }

  /** Breadth first and in order, so that two hosts stop at the same place. */
  private void walk() {
    List<Runnable> resources = new ArrayList<>();
    long resourceBytes = 0;
    Set<Object> seen = new HashSet<>();
    Queue<String> folders = new ArrayDeque<>(List.of(""));
    while (!folders.isEmpty() && resources.size() <= MOST_RESOURCES) {
      String folder = folders.remove();
      for (String child : visibleIn(root.resolve(folder))) {
        String file = folder.concat(child);
        BasicFileAttributes attributes = attributesOf(root.resolve(file));
        if (attributes == null) {
          continue;
        }
        if (attributes.isDirectory()) {
          if (attributes.fileKey() == null || seen.add(attributes.fileKey())) {
            folders.add(file.concat("/"));
          }
        } else if (isCode(file)) {
          add(file, attributes);
        } else if (attributes.isRegularFile()) {
          resourceBytes += attributes.size();
          resources.add(() -> add(file, attributes));
        }
      }
    }
    lacksResources = resources.size() > MOST_RESOURCES || resourceBytes > MOST_RESOURCE_BYTES;
    if (!lacksResources) {
      resources.forEach(Runnable::run);
    }
    facts.add(inodeOf(attributesOf(root)));
  }

  private static boolean isCode(String file) {
    return file.endsWith(".class")
        || file.startsWith("META-INF/")
        || (file.endsWith(".jar") && !file.contains("/"));
  }

  private void add(String file, @Nullable BasicFileAttributes attributes) {
    if (attributes != null && attributes.isRegularFile()) {
      files.add(file);
      facts.add(file);
      facts.add(
          inodeOf(attributes) + " " + attributes.size() + " " + attributes.lastModifiedTime());
    }
  }

  /** Hosts that share a file agree on its inode, but not on its device. */
  private static String inodeOf(@Nullable BasicFileAttributes attributes) {
    String key = attributes == null ? "" : String.valueOf(attributes.fileKey());
    return key.substring(key.indexOf(',') + 1);
  }

  private static List<String> visibleIn(Path folder) {
    String[] names = folder.toFile().list((parent, child) -> !child.startsWith("."));
    return names == null ? List.of() : Arrays.stream(names).sorted().toList();
  }

  private static @Nullable BasicFileAttributes attributesOf(Path path) {
    try {
      return Files.readAttributes(path, BasicFileAttributes.class);
    } catch (IOException unreadable) {
      return null;
    }
  }
}
