package io.verbena.launcher.program;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * One of a job's programs. Its relative paths start from the launcher's folder; all are absolute if
 * it has a folder of its own. Any thread may use it.
 *
 * @param wrapper the words before the JVM's, as in {@code numactl -l java ...}
 * @param java the path of the JVM that the user named, if any
 * @param jvmOptions each one word, as in {@code --add-modules=m}
 * @param name the file, class, module or command
 * @param variables what the user chose to set or to pass on, on every host
 * @param folder the absolute working folder, if the user chose one
 */
public record Program(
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
  public enum Form {
    SOURCE,
    JAR,
    CLASS,
    MODULE,
    /** An executable, such as {@code hostname} or a script that starts a JVM itself. */
    COMMAND,
    INFO;

    boolean isUsersJava() {
      return this == SOURCE || this == JAR || this == CLASS || this == MODULE;
    }
  }

  /** The same in that working folder, with its paths made absolute from the base. */
  public Program in(Path workingFolder, Path base) {
    String path = null;
    if (classPath != null || form != Form.JAR) {
      StringJoiner entries = new StringJoiner(File.pathSeparator);
      for (String entry : (classPath == null ? "" : classPath).split(File.pathSeparator, -1)) {
        // A Path cannot hold a * everywhere.
        entries.add(
            new File(entry).isAbsolute() ? entry : new File(base.toFile(), entry).getPath());
      }
      path = entries.toString();
    }
    boolean isFile =
        form == Form.SOURCE || form == Form.JAR || (form == Form.COMMAND && name.contains("/"));
    String file = isFile ? base.resolve(name).toString() : name;
    String jvm = java == null ? null : base.resolve(java).toString();
    List<String> options =
        jvmOptions.stream().map(option -> ModulePath.withFiles(option, base::resolve)).toList();
    return new Program(
        ranks, wrapper, jvm, options, path, form, file, arguments, variables, workingFolder);
  }
}
