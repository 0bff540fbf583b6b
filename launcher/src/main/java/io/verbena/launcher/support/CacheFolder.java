package io.verbena.launcher.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.verbena.spi.Secrets;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * What the launcher's caches have in common: their place, their names and their expiry. Any thread
 * may call.
 */
public final class CacheFolder {
  private CacheFolder() {}

  /** Under {@code XDG_CACHE_HOME}, or else the home folder, or else the temporary one. */
  public static Path ofUser(Map<String, String> environment, String name) {
    String chosen = environment.getOrDefault("XDG_CACHE_HOME", "");
    if (!chosen.isEmpty()) {
      return Path.of(chosen, "verbena", name).toAbsolutePath();
    }
    String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
    Path usual = Path.of(home, ".cache", "verbena", name);
    if (usual.isAbsolute() && prepare(usual)) {
      return usual;
    }
    String temporary = environment.getOrDefault("TMPDIR", System.getProperty("java.io.tmpdir"));
    try {
      return PrivateFolder.in(Path.of(temporary)).resolve(name);
    } catch (IOException none) {
      // Whoever cannot do without it says so.
      return usual.toAbsolutePath();
    }
  }

  /** Makes the folder if need be, and tells whether it can take entries. */
  public static boolean prepare(Path folder) {
    folder.toFile().mkdirs();
    return Files.isDirectory(folder) && Files.isWritable(folder);
  }

  /** The name of an entry that depends on these facts. */
  public static String nameFor(List<String> facts) {
    return Secrets.nameFor(String.join("\0", facts).getBytes(UTF_8));
  }

  public static String sizeAndTime(File file) {
    return file.length() + " " + file.lastModified();
  }

  public static void markUsed(Path entry) {
    entry.toFile().setLastModified(System.currentTimeMillis());
  }

  public static void deleteUnused(Path folder, Duration kept) {
    for (File entry : children(folder.toFile())) {
      if (entry.lastModified() < System.currentTimeMillis() - kept.toMillis()) {
        delete(entry);
      }
    }
  }

  public static void delete(File tree) {
    if (!Files.isSymbolicLink(tree.toPath())) {
      for (File child : children(tree)) {
        delete(child);
      }
    }
    tree.delete();
  }

  private static File[] children(File folder) {
    File[] children = folder.listFiles();
    return children == null ? new File[0] : children;
  }
}
