package io.verbena.linux;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What the kernel says in {@code /proc}. Any thread may call. */
public final class ProcFiles {
  /** What {@link #lockLimit} gives if there is none. */
  public static final long UNLIMITED = Long.MAX_VALUE;

  private ProcFiles() {}

  /** The rest of the first line that starts with a label, in a file such as "self/status". */
  public static String field(String file, String label) throws IOException {
    try (BufferedReader reader = Files.newBufferedReader(Path.of("/proc", file))) {
      for (String line; (line = reader.readLine()) != null; ) {
        if (line.startsWith(label)) {
          return line.substring(label.length()).strip();
        }
      }
    }
    throw new IOException("/proc/" + file + " has no line for " + label);
  }

  /** A field such as "MemTotal:", which counts KiB, in bytes. */
  public static long bytes(String file, String label) throws IOException {
    return Long.parseLong(field(file, label).split(" ", 2)[0]) << 10;
  }

  /** This process's {@code ulimit -l}, in bytes. */
  public static long lockLimit() throws IOException {
    String soft = field("self/limits", "Max locked memory").split(" ", 2)[0];
    return soft.equals("unlimited") ? UNLIMITED : Long.parseLong(soft);
  }
}
