package io.verbena.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.verbena.spi.Secrets;
import io.verbena.spi.Setting;
import io.verbena.spi.Settings;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The names that a user's jobs give their ports: a file for each, which only the user can read. It
 * holds the publisher's machine, its process, and the port, each on a line. Any thread may call.
 */
final class Names {
  private final Path folder;
  private final String machine;
  private final Set<String> published = ConcurrentHashMap.newKeySet();

  Names(Settings settings, String machine) {
    String chosen = settings.get(Setting.NAME_FOLDER);
    folder =
        chosen.equals(Setting.AUTO)
            ? Path.of(System.getProperty("user.home"), ".cache", "verbena", "names")
            : Path.of(chosen);
    this.machine = machine;
  }

  private Path fileOf(String service) {
    return folder.resolve(Secrets.nameFor(service.getBytes(UTF_8)));
  }

  void publish(String service, String port) throws IOException {
    Path file = fileOf(service);
    if (lookUp(service) == null) {
      // A temporary file is its owner's alone, and a link to it appears whole or not at all.
      Path draft = Files.createTempFile(Files.createDirectories(folder), "draft", "");
      try {
        Files.writeString(
            draft, String.join("\n", machine, Long.toString(ProcessHandle.current().pid()), port));
        Files.createLink(file, draft);
        published.add(service);
        return;
      } catch (FileAlreadyExistsException takenMeanwhile) {
        // It is refused below.
      } finally {
        Files.delete(draft);
      }
    }
    throw new IOException("the name is taken; if its job is gone, delete " + file);
  }

  void unpublish(String service) throws IOException {
    if (!published.remove(service)) {
      throw new IOException("this rank has not published that name");
    }
    Files.deleteIfExists(fileOf(service));
  }

  /** A name whose publisher is known to have died is removed. */
  @Nullable String lookUp(String service) throws IOException {
    Path file = fileOf(service);
    String[] lines;
    try {
      lines = Files.readString(file).split("\n", 3);
    } catch (NoSuchFileException unknown) {
      return null;
    }
    if (lines.length < 3 || !lines[1].matches("\\d{1,18}")) {
      throw new IOException(file + " is not a published name: delete it");
    }
    if (lines[0].equals(machine) && ProcessHandle.of(Long.parseLong(lines[1])).isEmpty()) {
      Files.deleteIfExists(file);
      return null;
    }
    return lines[2];
  }

  void close() {
    for (String service : published) {
      try {
        unpublish(service);
      } catch (IOException leftBehind) {
        // The next look-up on this machine finds its publisher gone.
      }
    }
  }
}
