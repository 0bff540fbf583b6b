package io.verbena.launcher.options;

import io.verbena.launcher.program.ClassPath;
import io.verbena.launcher.program.Program;
import io.verbena.launcher.program.Program.Form;
import io.verbena.launcher.support.LaunchException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/**
 * The words of one program, up to a lone colon, sorted into the launcher's, the JVM's and the
 * program's. Picocli sees only the first kind, so the others arrive as typed.
 */
final class Clause {
  private final String command;
  private final CommandLine parser;
  private final Deque<String> words;
  private final Map<String, String> environment;
  private final @Nullable Clause first;
  private final List<String> own = new ArrayList<>();
  private final List<String> wrapper = new ArrayList<>();
  private final List<String> jvmOptions = new ArrayList<>();
  private final List<String> arguments = new ArrayList<>();
  private final Options options;
  private boolean afterJava;
  private @Nullable String java;
  private @Nullable Form form;
  private String name;

  /**
   * Takes its words from the queue, and leaves the colon.
   *
   * @param first the job's first clause, whose folder and class path are the others' default
   */
  Clause(
      String command,
      CommandLine parser,
      Deque<String> words,
      Map<String, String> environment,
      @Nullable Clause first)
      throws IOException {
    this.command = command;
    this.parser = parser;
    this.words = words;
    this.environment = environment;
    this.first = first;
    name = command;
    while (form == null && hasWords()) {
      sort(words.remove());
    }
    options = new Options(parser, own);
    while (hasWords()) {
      arguments.add(words.remove());
    }
  }

  Options options() {
    return options;
  }

  List<String> launcherWords() {
    List<String> all = new ArrayList<>(own);
    all.addAll(jvmOptions);
    return all;
  }

  private boolean hasWords() {
    boolean splits = command.equals("run") && !own.contains(Flag.ONE_PROGRAM.toString());
    return !words.isEmpty() && !(splits && words.element().equals(":"));
  }

  private void sort(String word) throws IOException {
    String[] parts = word.split("=", 2);
    OptionSpec option = ownOption(parts[0]);
    if (option != null) {
      takeOwn(option, parts.length > 1 ? parts[1] : null);
    } else if (word.startsWith("-n") && word.length() > 2 && Character.isDigit(word.charAt(2))) {
      own.addAll(List.of("-n", word.substring(2)));
    } else if (command.equals("classpath")) {
      own.add(word);
    } else if (JavaSyntax.takesValue(word)) {
      jvmOptions.add(JavaSyntax.join(word, valueOf(word)));
    } else if (JavaSyntax.isOption(word)) {
      jvmOptions.add(word);
    } else if (command.equals("info")) {
      own.add(word);
    } else if (command.equals("run")) {
      sortForRun(word);
    } else {
      sortForBench(word);
    }
  }

  /** Each long option of the benchmarks has a value, which may look like one of the launcher's. */
  private void sortForBench(String word) {
    arguments.add(word);
    if (word.startsWith("--") && !word.contains("=") && hasWords()) {
      arguments.add(words.remove());
    }
  }

  private @Nullable OptionSpec ownOption(String word) {
    Map<String, OptionSpec> known = parser.getCommandSpec().optionsMap();
    OptionSpec option = known.get(word);
    return option != null || !word.startsWith("-")
        ? option
        : known.get(word.startsWith("--") ? word.substring(1) : "-" + word);
  }

  private void takeOwn(OptionSpec option, @Nullable String attached) {
    String flag = option.names()[0];
    int arity = option.arity().max();
    if (arity == 0 && attached != null) {
      throw LaunchException.usage(flag + " takes no value");
    }
    own.add(flag);
    if (attached != null) {
      own.add(attached);
    } else if (option.arity().min() < arity) {
      boolean stated = "on".equals(words.peek()) || "off".equals(words.peek());
      own.add(stated ? words.remove() : option.fallbackValue());
    } else if (arity > 0) {
      own.add(valueOf(flag));
    }
    if (arity == 2) {
      // Hydra takes NAME=VALUE too.
      List<String> pair = List.of(own.removeLast().split("=", 2));
      own.addAll(pair.size() == 2 ? pair : List.of(pair.getFirst(), valueOf(flag)));
    }
  }

  private void sortForRun(String word) throws IOException {
    if (word.equals("-jar")) {
      setProgram(Form.JAR, valueOf(word));
    } else if (word.equals("-m") || word.equals("--module")) {
      setProgram(Form.MODULE, valueOf(word));
    } else if (word.startsWith("--module=")) {
      setProgram(Form.MODULE, word.substring("--module=".length()));
    } else if (word.startsWith("@")) {
      JavaSyntax.readArgumentFile(word.substring(1)).reversed().forEach(words::push);
    } else if (word.startsWith("-")) {
      (afterJava ? jvmOptions : own).add(word);
    } else if (!afterJava && isJava(word)) {
      afterJava = true;
      // A bare "java" means a JVM that can run Verbena, which the one on the PATH may not be.
      java = new File(word).getParent() == null ? null : word;
    } else if (word.endsWith(".java")) {
      setProgram(Form.SOURCE, word);
    } else if (word.endsWith(".jar")) {
      setProgram(Form.JAR, word);
    } else if (!afterJava && isCommand(word)) {
      takeCommand(word);
    } else {
      setProgram(Form.CLASS, word);
    }
  }

  private static boolean isJava(String word) {
    return List.of("java", "java.exe").contains(new File(word).getName());
  }

  /** A class of the same name comes before a command on the {@code PATH}. */
  private boolean isCommand(String word) throws IOException {
    if (new File(word).isAbsolute() || word.startsWith("./") || word.startsWith("../")) {
      return true;
    }
    String path = word.contains("/") ? "." : environment.getOrDefault("PATH", "");
    for (String folder : path.split(File.pathSeparator, -1)) {
      // On Windows the variable often holds quotes, which no Path may.
      File file = new File(folder.isEmpty() ? "." : folder, word);
      if (file.canExecute() && file.isFile()) {
        String classPath = classPath(new Options(parser, own), environment);
        return !ClassPath.holdsClass(ClassPath.parse(classPath == null ? "." : classPath), word);
      }
    }
    return false;
  }

  /** A command whose arguments end in a {@code java} command is a wrapper around that JVM. */
  private void takeCommand(String word) {
    while (hasWords()) {
      String next = words.remove();
      if (isJava(next) && hasWords()) {
        words.push(next);
        wrapper.add(word);
        wrapper.addAll(arguments);
        arguments.clear();
        return;
      }
      arguments.add(next);
    }
    setProgram(Form.COMMAND, word);
  }

  private void setProgram(Form form, String name) {
    this.form = form;
    this.name = name;
  }

  private String valueOf(String option) {
    if (words.isEmpty()) {
      throw LaunchException.usage(option + " needs a value");
    }
    return words.remove();
  }

  private @Nullable String classPath(Options given, Map<String, String> variables) {
    String path = given.get(Flag.CLASS_PATH);
    if (path == null && first != null && !first.afterJava) {
      path = first.options.get(Flag.CLASS_PATH);
    }
    return path != null ? path : variables.getOrDefault("CLASSPATH", environment.get("CLASSPATH"));
  }

  Program program(int ranks, Map<String, String> variables) {
    Form kind = command.equals("run") ? form : command.equals("bench") ? Form.COMMAND : Form.INFO;
    if (kind == null) {
      throw LaunchException.usage(
          "name a program to run: Program.java, app.jar, a main class or a java command");
    }
    String classPath = classPath(options, variables);
    String chosen = (options.has(Flag.FOLDER) || first == null ? this : first).folder();
    Program program =
        new Program(
            ranks, wrapper, java, jvmOptions, classPath, kind, name, arguments, variables, null);
    if (chosen == null) {
      return program;
    }
    Path folder = Path.of(chosen).toAbsolutePath().normalize();
    // A java command means what it would mean there. The other forms are the launcher's own.
    boolean fromThere = afterJava || kind == Form.COMMAND;
    return program.in(folder, fromThere ? folder : Path.of("").toAbsolutePath());
  }

  private @Nullable String folder() {
    return options.get(Flag.FOLDER);
  }
}
