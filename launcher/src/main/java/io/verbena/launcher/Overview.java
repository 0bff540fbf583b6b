package io.verbena.launcher;

import static java.util.Objects.requireNonNull;

import io.verbena.launcher.options.Commands;
import io.verbena.launcher.program.Installation;
import io.verbena.launcher.program.LibFolder;
import io.verbena.launcher.support.LaunchException;
import io.verbena.launcher.support.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/**
 * What concerns all commands at once: help, the version and shell completion. It builds every
 * command's parser, so no job goes through it.
 */
final class Overview {
  private Overview() {}

  /** Gives the exit code. */
  static int execute(List<String> arguments) throws IOException {
    CommandLine verbena = parser();
    try {
      ParseResult parsed = verbena.parseArgs(arguments.toArray(new String[0]));
      if (CommandLine.printHelpIfRequested(parsed)) {
        return CommandLine.ExitCode.OK;
      }
      if (!parsed.hasSubcommand()) {
        verbena.usage(System.err);
        return CommandLine.ExitCode.USAGE;
      }
      printCompletion(verbena);
      return CommandLine.ExitCode.OK;
    } catch (ParameterException e) {
      String first = arguments.getFirst();
      boolean isKnown = first.startsWith("-") || verbena.getSubcommands().containsKey(first);
      throw LaunchException.usage(
          (isKnown ? e.getMessage() : Text.quote(first) + " is not a command")
              + "; the commands are "
              + String.join(", ", verbena.getSubcommands().keySet()));
    }
  }

  private static CommandLine parser() {
    CommandSpec spec = CommandSpec.create().name("verbena");
    spec.version("verbena " + Version.text()).mixinStandardHelpOptions(true);
    spec.usageMessage()
        .description("MPI for Java.")
        .footer("'verbena COMMAND --help' lists a command's options.");
    CommandLine verbena = new CommandLine(spec);
    for (String command : Commands.NAMES) {
      verbena.addSubcommand(command, Commands.parser(command).setCommandName(command));
    }
    benchOf(verbena).usageMessage().description("Runs the benchmarks.");
    return verbena.addSubcommand(completion()).setExpandAtFiles(false);
  }

  private static void printCompletion(CommandLine verbena) throws IOException {
    if (Installation.ofThisLauncher() instanceof LibFolder installed) {
      addDriversWords(benchOf(verbena), installed);
    }
    System.out.print(AutoComplete.bash("verbena", verbena));
  }

  private static CommandSpec completion() {
    CommandSpec spec = CommandSpec.create().name("completion");
    spec.addOption(Commands.helpOption());
    spec.usageMessage()
        .description(
            "Prints a script that completes these commands in bash and zsh.",
            "Use it as: source <(verbena completion)");
    return spec;
  }

  private static CommandSpec benchOf(CommandLine verbena) {
    return requireNonNull(verbena.getSubcommands().get("bench")).getCommandSpec();
  }

  /** The launcher's parser passes these on unread, so it does not know them. */
  private static void addDriversWords(CommandSpec bench, Installation installation)
      throws IOException {
    List<String> names = new ArrayList<>();
    for (String word : BenchDriver.words(installation)) {
      if (!word.startsWith("-")) {
        names.add(word);
      } else if (!bench.optionsMap().containsKey(word)) {
        bench.addOption(OptionSpec.builder(word).build());
      }
    }
    bench.addPositional(
        PositionalParamSpec.builder().index("0..*").completionCandidates(names).build());
  }
}
