package io.verbena.launcher.support;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;

/** The user's own folder within one that all may write to, where code can be kept safely. */
final class PrivateFolder {
  private PrivateFolder() {}

  /**
   * Makes it on first use.
   *
   * @throws IOException also if somebody else has taken its name
   */
  static Path in(Path shared) throws IOException {
    // A new temporary folder is closed to others, and tells who the user is even without an
    // account.
    Path draft = Files.createTempDirectory(shared, "verbena").toAbsolutePath();
    try {
      UserPrincipal user = Files.getOwner(draft);
      Path folder = draft.resolveSibling("verbena-" + user.getName().replaceAll("\\W", "_"));
      if (!Files.exists(folder, NOFOLLOW_LINKS)) {
        // If it fails, another job has just made it.
        draft.toFile().renameTo(folder.toFile());
      }
      if (!Files.isDirectory(folder, NOFOLLOW_LINKS)
          || !Files.getOwner(folder, NOFOLLOW_LINKS).equals(user)) {
        throw new IOException(folder + " is not a folder of " + user.getName());
      }
      return folder;
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
