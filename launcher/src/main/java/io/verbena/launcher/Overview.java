package io.verbena.launcher;

import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;

/**
 * What concerns all commands at once: help, the version and shell completion. It builds every
 * command's parser, so no job goes through it.
 */
final class Overview {
  private Overview() {}

  /** Gives the exit code. */
  static int execute(List<String> arguments) {
    CommandLine verbena = parser();
    if (arguments.isEmpty()) {
      verbena.usage(System.err);
      return CommandLine.ExitCode.USAGE;
    }
    try {
      return new CommandLine.RunLast().execute(verbena.parseArgs(arguments.toArray(new String[0])));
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
    Runnable noCommand =
        () -> {
          throw LaunchException.usage("name a command; 'verbena --help' lists them");
        };
    CommandSpec spec = CommandSpec.wrapWithoutInspection(noCommand).name("verbena");
    spec.version("verbena " + Version.text()).mixinStandardHelpOptions(true);
    spec.usageMessage()
        .description("MPI for Java.")
        .footer("'verbena COMMAND --help' lists a command's options.");
    CommandLine verbena = new CommandLine(spec);
    for (String command : Commands.NAMES) {
      verbena.addSubcommand(command, Commands.parser(command).setCommandName(command));
    }
    verbena.addSubcommand(completion(verbena)).addSubcommand(new HelpCommand());
    return verbena.setExpandAtFiles(false);
  }

  private static CommandSpec completion(CommandLine verbena) {
    Runnable print = () -> System.out.print(AutoComplete.bash("verbena", verbena));
    CommandSpec spec = CommandSpec.wrapWithoutInspection(print).name("completion");
    spec.addOption(Commands.helpOption());
    spec.usageMessage()
        .description(
            "Prints a script that completes these commands in bash and zsh.",
            "Use it as: source <(verbena completion)");
    return spec;
  }
}
