package io.verbena.launcher;

import io.verbena.spi.Settings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A checked command line.
 *
 * @param java the path of the JVM that the user named, if any
 * @param jvmOptions each one word, as in {@code --add-modules=m}
 */
record JobRequest(
    int ranks,
    Settings settings,
    @Nullable String java,
    List<String> jvmOptions,
    @Nullable String classPath,
    Form form,
    String program,
    List<String> arguments) {

  /** What kind of thing the program is. */
  enum Form {
    SOURCE,
    JAR,
    CLASS,
    MODULE,
    BENCH,
    INFO
  }
}
