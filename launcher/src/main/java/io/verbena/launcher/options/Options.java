package io.verbena.launcher.options;

import io.verbena.launcher.support.LaunchException;
import io.verbena.launcher.support.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The values of the launcher's own options, as typed. Where one is wanted, the last counts. */
final class Options {
  /** Under each option's first name. */
  private final Map<String, List<String>> values = new HashMap<>();

  Options(CommandLine parser, List<String> words) {
    try {
      for (OptionSpec option : parser.parseArgs(words.toArray(new String[0])).matchedOptions()) {
        values.put(option.names()[0], List.copyOf(option.originalStringValues()));
      }
    } catch (ParameterException e) {
      String advice =
          e instanceof UnmatchedArgumentException unknown && !unknown.getSuggestions().isEmpty()
              ? "did you mean " + String.join(" or ", unknown.getSuggestions()) + "?"
              : "see '" + parser.getCommandName() + " --help'";
      throw LaunchException.usage(e.getMessage() + "; " + advice);
    }
  }

  boolean has(String name) {
    return values.containsKey(name);
  }

  boolean has(Flag flag) {
    return has(flag.toString());
  }

  List<String> all(Flag flag) {
    return values.getOrDefault(flag.toString(), List.of());
  }

  @Nullable String get(String name) {
    List<String> given = values.getOrDefault(name, List.of());
    return given.isEmpty() ? null : given.getLast();
  }

  @Nullable String get(Flag flag) {
    return get(flag.toString());
  }

  /** From 1 to the most ranks, or 0 if it is not given. */
  int count(Flag flag) {
    String word = get(flag);
    return word == null ? 0 : Text.number(flag.toString(), word, 1, ArgumentReader.MAXIMUM_RANKS);
  }
}
