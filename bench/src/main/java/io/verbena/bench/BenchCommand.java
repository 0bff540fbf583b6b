package io.verbena.bench;

import java.io.PrintStream;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Turns a command line into a plan. */
@Command(
    name = "verbena bench",
    description =
        "Measures Verbena. With no names it runs all that suit the job, but memory and"
            + " files. Those of files write in the current folder.")
final class BenchCommand {
  @Mixin private Selection selection = new Selection();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this text.")
  boolean help;

  /** Throws {@link IllegalArgumentException} at a mistake. */
  static Plan parse(String[] args, int ranks, PrintStream out) {
    BenchCommand command = new BenchCommand();
    CommandLine parser = new CommandLine(command).setCaseInsensitiveEnumValuesAllowed(true);
    try {
      parser.parseArgs(args);
    } catch (CommandLine.ParameterException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
    if (command.help) {
      parser.usage(out);
      return Plan.NOTHING;
    }
    return command.plan(ranks);
  }

  private Plan plan(int ranks) {
    List<Row> rows = selection.rows(ranks);
    if (selection.includesMemory() && ranks < 2) {
      throw new IllegalArgumentException(
          "memory needs at least 2 ranks, since rank 0 watches the others, but the job has 1");
    }
    return new Plan(selection.includesMemory(), rows, selection.batchMillis() / 1e3);
  }
}
