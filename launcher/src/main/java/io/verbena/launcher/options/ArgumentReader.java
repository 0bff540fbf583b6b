package io.verbena.launcher.options;

import io.verbena.launcher.hosts.Allocation;
import io.verbena.launcher.hosts.Placement;
import io.verbena.launcher.job.Profile;
import io.verbena.launcher.program.Dialect;
import io.verbena.launcher.program.JobRequest;
import io.verbena.launcher.program.JobRequest.Tagging;
import io.verbena.launcher.program.Program;
import io.verbena.launcher.support.LaunchException;
import io.verbena.launcher.support.Text;
import io.verbena.spi.Setting;
import io.verbena.spi.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/**
 * Makes a request of a command's words. An option for the whole job may stand in any clause. For
 * one thread.
 */
public final class ArgumentReader {
  public static final int MAXIMUM_RANKS = 4096;

  private final String command;
  private final Map<String, String> environment;
  private final List<Clause> clauses = new ArrayList<>();
  private final List<Options> options = new ArrayList<>();
  private final Set<String> notes = new LinkedHashSet<>();

  public ArgumentReader(String command, List<String> words, Map<String, String> environment)
      throws IOException {
    this.command = command;
    this.environment = environment;
    CommandLine parser = Commands.parser(command);
    Deque<String> left = new ArrayDeque<>(words);
    do {
      Clause first = clauses.isEmpty() ? null : clauses.getFirst();
      clauses.add(new Clause(command, parser, left, environment, first));
      options.add(clauses.getLast().options());
    } while (left.poll() != null);
  }

  /** Reads the words of one program, as {@code run} takes them. A colon is an argument. */
  public static Program readOne(List<String> words, Map<String, String> environment)
      throws IOException {
    List<String> all = new ArrayList<>(words);
    all.addFirst(Flag.ONE_PROGRAM.toString());
    return new ArgumentReader("run", all, environment).read().programs().getFirst();
  }

  public boolean asksForHelp() {
    return has("-h");
  }

  public boolean has(String name) {
    for (Options given : options) {
      if (given.has(name)) {
        return true;
      }
    }
    return false;
  }

  /** The first program's options for the launcher and the JVM, as {@code run} would take them. */
  public List<String> launcherWords() {
    return clauses.getFirst().launcherWords();
  }

  /** What {@link #read} passed over, for the user to know. */
  public Set<String> notes() {
    return notes;
  }

  public JobRequest read() {
    try {
      return request();
    } catch (IllegalArgumentException e) {
      throw LaunchException.usage(String.valueOf(e.getMessage()));
    }
  }

  private JobRequest request() {
    boolean info = command.equals("info");
    Placer placer = new Placer(options, info ? null : Allocation.of(environment));
    Placement placement = placer.place(command.equals("bench") ? 2 : 0);
    List<Program> programs = new ArrayList<>();
    for (Clause clause : clauses) {
      programs.add(clause.program(placer.ranksOf(programs.size()), variables(clause.options())));
    }
    if (has(Flag.COMPONENT.toString())) {
      notes.add("--mca is for Open MPI and is ignored; 'verbena run --help' lists the settings");
    }
    Tagging tagging =
        has(Flag.TAG_OUTPUT.toString())
            ? Tagging.RANK_AND_STREAM
            : has(Flag.PREPEND_RANK.toString()) ? Tagging.RANK : Tagging.NONE;
    JobRequest request =
        new JobRequest(
            programs,
            placement,
            settings(programs),
            dialect(),
            inputRank(placement.ranks()),
            debuggedRank(placement.ranks()),
            tagging,
            timeout(),
            has(Flag.DRY_RUN.toString()));
    checkDebugged(request);
    return request;
  }

  private @Nullable String last(String name) {
    for (Options given : options.reversed()) {
      if (given.has(name)) {
        return given.get(name);
      }
    }
    return null;
  }

  private String word(Flag flag, String otherwise) {
    String word = last(flag.toString());
    return word == null ? otherwise : word.toLowerCase(Locale.ROOT);
  }

  public Dialect dialect() {
    String word = word(Flag.API, Dialect.OPENMPI.word());
    for (Dialect dialect : Dialect.values()) {
      if (dialect.word().equals(word)) {
        return dialect;
      }
    }
    throw LaunchException.usage(
        "--api is " + Text.quote(word) + ", but must be openmpi, mpj or none");
  }

  /** The page of {@code --profile}, if that is given. */
  public @Nullable Path profile() {
    String word = last(Flag.PROFILE.toString());
    return word == null ? null : Profile.pageNamed(word);
  }

  private int inputRank(int ranks) {
    String word = word(Flag.INPUT, "0");
    return word.equals("none")
        ? JobRequest.NO_RANK
        : Text.number("--stdin, unless none,", word, 0, ranks - 1);
  }

  private int debuggedRank(int ranks) {
    String word = last(Flag.DEBUG.toString());
    return word == null
        ? JobRequest.NO_RANK
        : Text.number("the rank after --debug", word, 0, ranks - 1);
  }

  private static void checkDebugged(JobRequest request) {
    Program program = request.programs().get(request.programNumber(request.debuggedRank()));
    if (request.debuggedRank() != JobRequest.NO_RANK && program.form() == Program.Form.COMMAND) {
      throw LaunchException.usage(
          "--debug needs a JVM that the launcher starts, but rank %d runs the command %s"
              .formatted(request.debuggedRank(), program.name()));
    }
  }

  private @Nullable Duration timeout() {
    String word = word(Flag.TIMEOUT, environment.getOrDefault("MPIEXEC_TIMEOUT", "0"));
    String source = has(Flag.TIMEOUT.toString()) ? Flag.TIMEOUT.toString() : "MPIEXEC_TIMEOUT";
    int seconds = Text.number(source, word, 0, Integer.MAX_VALUE);
    if (seconds > 0 && has(Flag.DEBUG.toString())) {
      notes.add(source + " is ignored under --debug");
      return null;
    }
    return seconds == 0 ? null : Duration.ofSeconds(seconds);
  }

  /** The first program's {@code -x} is for all, and a program's own variables come last. */
  private Map<String, String> variables(Options own) {
    Map<String, String> variables = new LinkedHashMap<>();
    export(options.getFirst().all(Flag.EXPORT), variables);
    for (Options given : options) {
      setPairs(given.all(Flag.JOB_VARIABLE), variables);
    }
    export(own.all(Flag.EXPORT), variables);
    setPairs(own.all(Flag.PROGRAM_VARIABLE), variables);
    return variables;
  }

  private void export(List<String> words, Map<String, String> variables) {
    for (String word : words) {
      String[] parts = word.split("=", 2);
      String name = variableName(parts[0]);
      String value = parts.length > 1 ? parts[1] : environment.get(name);
      if (value == null) {
        notes.add("-x " + name + " passes nothing on, since that variable is not set");
      } else {
        variables.put(name, value);
      }
    }
  }

  private static void setPairs(List<String> words, Map<String, String> variables) {
    for (int i = 0; i < words.size(); i += 2) {
      variables.put(variableName(words.get(i)), words.get(i + 1));
    }
  }

  private static String variableName(String name) {
    if (!name.matches("[A-Za-z_][\\w.]*")) {
      throw LaunchException.usage(Text.quote(name) + " is not the name of a variable");
    }
    return name;
  }

  /** They hold for all programs. A flag overrides a property, and a property a variable. */
  private Settings settings(List<Program> programs) {
    Settings settings = Settings.defaults().withVariables(environment);
    for (Program program : programs) {
      settings = settings.withVariables(program.variables());
    }
    for (Program program : programs) {
      for (String option : program.jvmOptions()) {
        if (option.startsWith("-D")) {
          String[] parts = option.substring(2).split("=", 2);
          settings = settings.withProperties(Map.of(parts[0], parts.length > 1 ? parts[1] : ""));
        }
      }
    }
    if (has(Flag.BIND_TO.toString())) {
      settings = settings.with(Setting.BIND.flag(), binding(word(Flag.BIND_TO, "")));
    }
    for (Setting setting : Setting.values()) {
      String value = last(setting.flag());
      if (value != null) {
        settings = settings.with(setting.flag(), value);
      }
    }
    return settings;
  }

  private static String binding(String word) {
    return switch (word.replaceFirst(":overload-allowed$", "")) {
      case "core", "hwthread" -> "core";
      case "socket", "package", "numa" -> Setting.AUTO;
      case "none" -> "none";
      default ->
          throw LaunchException.usage(
              "--bind-to is " + Text.quote(word) + ", but must be core or none");
    };
  }
}
