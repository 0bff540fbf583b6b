package io.verbena.launcher;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One of a job's programs. Its relative paths start from the launcher's folder; all are absolute if
 * it has a folder of its own.
 *
 * @param wrapper the words before the JVM's, as in {@code numactl -l java ...}
 * @param java the path of the JVM that the user named, if any
 * @param jvmOptions each one word, as in {@code --add-modules=m}
 * @param name the file, class, module or command
 * @param variables what the user chose to set or to pass on, on every host
 * @param folder the absolute working folder, if the user chose one
 */
record Program(
    int ranks,
    List<String> wrapper,
    @Nullable String java,
    List<String> jvmOptions,
    @Nullable String classPath,
    Form form,
    String name,
    List<String> arguments,
    Map<String, String> variables,
    @Nullable Path folder) {

  /** What kind of thing a program is. */
  enum Form {
    SOURCE,
    JAR,
    CLASS,
    MODULE,
    /** An executable, such as {@code hostname} or a script that starts a JVM itself. */
    COMMAND,
    BENCH,
    INFO;

    boolean isUsersJava() {
      return this == SOURCE || this == JAR || this == CLASS || this == MODULE;
    }
  }

  Program withRanks(int count) {
    return new Program(
        count, wrapper, java, jvmOptions, classPath, form, name, arguments, variables, folder);
  }
}
