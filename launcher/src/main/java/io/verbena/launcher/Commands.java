package io.verbena.launcher;

import io.verbena.spi.Setting;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The commands' options and help. Built by calls, since reading annotations slows start-up. */
final class Commands {
  static final String RANKS = "-n";
  static final String CLASS_PATH = "-cp";
  static final String API = "--api";

  static {
    // Otherwise picocli loads java.sql and java.time, for converters that no option needs.
    System.setProperty("picocli.converters.excludes", "java.*");
    System.setProperty("picocli.disable.closures", "true");
  }

  private Commands() {}

  static String overview() {
    return """
    Usage: verbena COMMAND [arguments]
    MPI for Java.

      run         Run a program as a job of several ranks.
      bench       Run the benchmarks.
      info        Show devices, limits and the transports that would be chosen.
      --version   Show the version.

    'verbena COMMAND --help' lists a command's options.
    """;
  }

  static String help(String command) {
    return parser(command).getUsageMessage();
  }

  /** For {@code run}, {@code bench} or {@code info}. */
  static CommandLine parser(String command) {
    CommandSpec spec = CommandSpec.create().name("verbena " + command);
    spec.usageMessage().sortOptions(false).longOptionsMaxWidth(32);
    switch (command) {
      case "info" ->
          spec.usageMessage()
              .customSynopsis("verbena info [options] [JVM options]")
              .description(
                  "Shows what each transport finds on this host, and which a job with these"
                      + " settings would use.");
      case "bench" -> {
        spec.usageMessage()
            .customSynopsis("verbena bench [options] [JVM options] [arguments]")
            .description(
                "Runs the benchmarks as a job. Arguments that are not listed here, and all after"
                    + " --, go to the benchmarks: see 'verbena bench -- --help'.");
        addJobOptions(spec, "2");
      }
      default -> {
        spec.usageMessage()
            .customSynopsis(
                "verbena run [options] [JVM options]",
                "         (Program.java | app.jar | MainClass | java ...) [arguments]")
            .description("Runs a program as a job on this host, in one JVM for each rank.");
        addJobOptions(spec, "one for each core");
      }
    }
    for (Setting setting : Setting.values()) {
      spec.addOption(
          OptionSpec.builder(setting.flag())
              .type(String.class)
              .paramLabel(
                  setting.choices().isEmpty()
                      ? setting.kind().name()
                      : String.join("|", setting.choices()))
              .description(setting.description() + " Default: " + setting.defaultValue() + ".")
              .build());
    }
    spec.addOption(
        OptionSpec.builder("-h", "--help").usageHelp(true).description("Show this help.").build());
    spec.parser()
        .expandAtFiles(false)
        .caseInsensitiveEnumValuesAllowed(true)
        .overwrittenOptionsAllowed(true);
    return new CommandLine(spec);
  }

  private static void addJobOptions(CommandSpec spec, String defaultRanks) {
    spec.addOption(
        OptionSpec.builder(RANKS, "-np")
            .type(int.class)
            .paramLabel("N")
            .description("The number of ranks. Default: " + defaultRanks + ".")
            .build());
    spec.addOption(
        OptionSpec.builder(CLASS_PATH, "-classpath", "--class-path")
            .type(String.class)
            .paramLabel("PATH")
            .description("The program's class path. Verbena adds itself.")
            .build());
    spec.addOption(
        OptionSpec.builder(API)
            .type(Dialect.class)
            .paramLabel("openmpi|mpj|none")
            .description("Which package mpi the program imports. Default: openmpi.")
            .build());
  }
}
