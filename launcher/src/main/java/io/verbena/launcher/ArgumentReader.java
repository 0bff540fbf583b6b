package io.verbena.launcher;

import io.verbena.launcher.Program.Form;
import io.verbena.spi.Setting;
import io.verbena.spi.Settings;
import java.io.File;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * Sorts the words of a command into the launcher's, the JVM's and the program's. Picocli sees only
 * the first kind, so the others arrive as typed.
 */
final class ArgumentReader {
  static final int MAXIMUM_RANKS = 4096;

  private final boolean bench;
  private final boolean info;
  private final CommandLine parser;
  private final Deque<String> words;
  private final List<String> own = new ArrayList<>();
  private final List<String> jvmOptions = new ArrayList<>();
  private final List<String> arguments = new ArrayList<>();
  private boolean afterJava;
  private @Nullable String java;
  private @Nullable Form form;
  private String program = "";

  ArgumentReader(String command, List<String> words) {
    this.bench = command.equals("bench");
    this.info = command.equals("info");
    this.parser = Commands.parser(command);
    this.words = new ArrayDeque<>(words);
  }

  /** Gives null if the user asked for help. */
  @Nullable JobRequest read(Map<String, String> environment) {
    while (form == null && !words.isEmpty()) {
      sort(words.remove());
    }
    arguments.addAll(words);
    ParseResult options = parseOwnOptions();
    if (options.isUsageHelpRequested()) {
      return null;
    }
    if (bench || info) {
      form = bench ? Form.BENCH : Form.INFO;
    } else if (form == null) {
      throw LaunchException.usage(
          "name a program to run: Program.java, app.jar, a main class or a java command");
    }
    int cores = Runtime.getRuntime().availableProcessors();
    int ranks = options.matchedOptionValue(Commands.RANKS, bench ? 2 : cores);
    if (ranks < 1 || ranks > MAXIMUM_RANKS) {
      throw LaunchException.usage("-n is " + ranks + ", but must be from 1 to " + MAXIMUM_RANKS);
    }
    Settings settings = settings(environment, options);
    String classPath =
        options.hasMatchedOption(Commands.CLASS_PATH)
            ? options.matchedOptionValue(Commands.CLASS_PATH, "")
            : environment.get("CLASSPATH");
    Program only =
        new Program(
            ranks,
            List.of(),
            java,
            jvmOptions,
            classPath,
            form,
            program,
            arguments,
            Map.of(),
            null);
    Dialect dialect = options.matchedOptionValue(Commands.API, Dialect.OPENMPI);
    return JobRequest.of(List.of(only), Placement.local(ranks), settings, dialect);
  }

  private void sort(String word) {
    OptionSpec option = parser.getCommandSpec().optionsMap().get(word.split("=", 2)[0]);
    if (option != null) {
      own.add(word);
      if (!option.usageHelp() && !word.contains("=")) {
        own.add(valueOf(word));
      }
    } else if (word.startsWith("-n") && word.length() > 2 && Character.isDigit(word.charAt(2))) {
      own.add(word);
    } else if (JavaSyntax.takesValue(word)) {
      jvmOptions.add(JavaSyntax.join(word, valueOf(word)));
    } else if (JavaSyntax.isOption(word)) {
      jvmOptions.add(word);
    } else if (info) {
      own.add(word);
    } else if (!bench) {
      sortForRun(word);
    } else if (word.equals("--")) {
      form = Form.BENCH;
    } else {
      arguments.add(word);
    }
  }

  private void sortForRun(String word) {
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
    } else if (!afterJava && List.of("java", "java.exe").contains(new File(word).getName())) {
      afterJava = true;
      // A bare "java" means a JVM that can run Verbena, which the one on the PATH may not be.
      java = new File(word).getParent() == null ? null : word;
    } else if (word.endsWith(".java")) {
      setProgram(Form.SOURCE, word);
    } else {
      setProgram(word.endsWith(".jar") ? Form.JAR : Form.CLASS, word);
    }
  }

  private void setProgram(Form form, String program) {
    this.form = form;
    this.program = program;
  }

  private String valueOf(String option) {
    if (words.isEmpty()) {
      throw LaunchException.usage(option + " needs a value");
    }
    return words.remove();
  }

  private ParseResult parseOwnOptions() {
    try {
      return parser.parseArgs(own.toArray(new String[0]));
    } catch (ParameterException e) {
      String advice =
          e instanceof UnmatchedArgumentException unknown && !unknown.getSuggestions().isEmpty()
              ? "did you mean " + String.join(" or ", unknown.getSuggestions()) + "?"
              : "see '" + parser.getCommandName() + " --help'";
      throw LaunchException.usage(e.getMessage() + "; " + advice);
    }
  }

  /** A flag overrides a property, and a property a variable. */
  private Settings settings(Map<String, String> environment, ParseResult options) {
    try {
      Settings settings = Settings.defaults().withVariables(environment);
      for (String option : jvmOptions) {
        if (option.startsWith("-D")) {
          String[] parts = option.substring(2).split("=", 2);
          settings = settings.withProperties(Map.of(parts[0], parts.length > 1 ? parts[1] : ""));
        }
      }
      for (Setting setting : Setting.values()) {
        if (options.hasMatchedOption(setting.flag())) {
          settings = settings.with(setting.flag(), options.matchedOptionValue(setting.flag(), ""));
        }
      }
      return settings;
    } catch (IllegalArgumentException e) {
      throw LaunchException.usage(String.valueOf(e.getMessage()));
    }
  }
}
