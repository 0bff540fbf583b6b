package io.verbena.ucx;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.openucx.jucx.NativeLibs;

/** The system's UCX and jucx's glue to it, loaded once for a process. Any thread may call. */
final class Library {
  private static final String UCP = "libucp.so.0";
  private static final String GLUE = "org.openucx.jucx.NativeLibs";
  private static final int OLDEST_MINOR_VERSION = 13;
  private static final @Nullable String OBSTACLE = tryToLoad();

  private Library() {}

  /**
   * Comes before any use of {@link Ucp} or of jucx.
   *
   * @throws IOException with the cause and the remedy
   */
  static void require() throws IOException {
    if (OBSTACLE != null) {
      throw new IOException(OBSTACLE);
    }
  }

  /** Such as 1.13.1. */
  static String version() {
    return Native.string(Native.call(function("ucp_get_version_string"), 0));
  }

  static MemorySegment function(String name) {
    return open().findOrThrow(name);
  }

  @SuppressWarnings("restricted")
  private static SymbolLookup open() {
    return SymbolLookup.libraryLookup(UCP, Arena.global());
  }

  private static @Nullable String tryToLoad() {
    try {
      readJucx();
      Environment.prepare();
      String version = version();
      if (Integer.parseInt(version.split("\\.", -1)[1]) < OLDEST_MINOR_VERSION) {
        return "UCX " + version + " is too old. Put 1.13 or later on LD_LIBRARY_PATH";
      }
      NativeLibs.load();
      removeUnpackedGlue();
      return null;
    } catch (IllegalArgumentException missing) {
      return UCP
          + " cannot be loaded. Install UCX (libucx0 on Debian, ucx on conda-forge), or put its"
          + " folder on LD_LIBRARY_PATH";
    } catch (ClassNotFoundException e) {
      return "jucx is not on the class path. Add the dependency org.openucx:jucx";
    } catch (LinkageError e) {
      return "jucx cannot be loaded ("
          + e.getMessage()
          + "). It needs x86-64, and a java.io.tmpdir from which libraries may be loaded";
    } catch (IOException e) {
      return "UCX cannot be set up: " + e;
    }
  }

  /** It is optional, so a build tool may leave it on the class path while this is a module. */
  private static void readJucx() throws ClassNotFoundException {
    Class<?> glue = Class.forName(GLUE, false, Library.class.getClassLoader());
    Library.class.getModule().addReads(glue.getModule());
  }

  /** jucx unpacks its glue into a temporary folder, which only an orderly exit would remove. */
  private static void removeUnpackedGlue() throws IOException {
    for (String mapping : Files.readAllLines(Path.of("/proc/self/maps"), ISO_8859_1)) {
      if (mapping.matches(".*/jucx\\d+/libjucx_\\w+\\.so")) {
        Path glue = Path.of(mapping.substring(mapping.lastIndexOf("/jucx") + 1));
        Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
        Files.deleteIfExists(temporary.resolve(glue));
        Files.deleteIfExists(temporary.resolve(glue.getName(0)));
        return;
      }
    }
  }
}
