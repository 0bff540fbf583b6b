package io.verbena.launcher.options;

import io.verbena.spi.Setting;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * The commands' options and help. Built by calls, since reading annotations slows start-up. Any
 * thread may call.
 */
public final class Commands {
  public static final List<String> NAMES = List.of("run", "bench", "info", "classpath");
  public static final String JVM_OPTIONS = "--options";

  static {
    // Otherwise picocli loads java.sql and java.time, for converters that no option needs.
    System.setProperty("picocli.converters.excludes", "java.*");
    System.setProperty("picocli.disable.closures", "true");
  }

  private Commands() {}

  public static String help(String command) {
    return parser(command).getUsageMessage();
  }

  /** For one of the {@link #NAMES}. */
  public static CommandLine parser(String command) {
    CommandSpec spec = CommandSpec.create().name("verbena " + command);
    spec.usageMessage().sortOptions(false).longOptionsMaxWidth(32);
    switch (command) {
      case "classpath" -> {
        spec.usageMessage()
            .customSynopsis("verbena classpath [options]")
            .description(
                "Prints the class path of Verbena, for javac, or for java under srun --mpi=pmi2"
                    + " or MPICH's mpiexec.");
        add(spec, Flag.API);
        add(spec, 0, "", "Prints the JVM options that suit a rank instead.", JVM_OPTIONS);
      }
      case "info" -> {
        spec.usageMessage()
            .customSynopsis("verbena info [options] [JVM options]")
            .description(
                "Shows what each transport finds on this host, and which a job with these"
                    + " settings would use.");
        addSettings(spec);
      }
      case "bench" -> {
        spec.usageMessage()
            .synopsisHeading("")
            .customSynopsis("The jobs take these options of 'verbena run':");
        for (Flag flag : Flag.values()) {
          if (flag.suitsBench()) {
            add(spec, flag);
          }
        }
        addSettings(spec);
      }
      default -> {
        spec.usageMessage()
            .customSynopsis(
                "verbena run [options] [JVM options]",
                "         (Program.java | app.jar | MainClass | java ...) [arguments]",
                "         [: the same for another program]...")
            .description("Runs programs as a job, in one JVM for each rank.");
        addJobOptions(spec);
      }
    }
    spec.addOption(helpOption());
    spec.parser()
        .expandAtFiles(false)
        .overwrittenOptionsAllowed(true)
        .posixClusteredShortOptionsAllowed(false)
        .allowOptionsAsOptionParameters(true);
    return new CommandLine(spec);
  }

  public static OptionSpec helpOption() {
    return OptionSpec.builder("-h", "--help")
        .usageHelp(true)
        .description("Show this help.")
        .build();
  }

  private static void addJobOptions(CommandSpec spec) {
    for (Flag flag : Flag.values()) {
      add(spec, flag);
    }
    addSettings(spec);
  }

  private static void addSettings(CommandSpec spec) {
    for (Setting setting : Setting.values()) {
      List<String> choices = setting.choices();
      String label = choices.isEmpty() ? setting.kind().name() : String.join("|", choices);
      String description = setting.description() + " Default: " + setting.defaultValue() + ".";
      OptionSpec.Builder option = option(1, label, description, setting.flag());
      if (choices.equals(List.of("off", "on"))) {
        option.arity("0..1").fallbackValue("on");
      }
      spec.addOption(option.build());
    }
  }

  private static void add(CommandSpec spec, Flag flag) {
    add(spec, flag.arity(), flag.label(), flag.description(), flag.names());
  }

  private static void add(
      CommandSpec spec, int arity, String label, String description, String... names) {
    spec.addOption(option(arity, label, description, names).build());
  }

  private static OptionSpec.Builder option(
      int arity, String label, String description, String... names) {
    OptionSpec.Builder option = OptionSpec.builder(names).description(description);
    if (arity == 0) {
      return option;
    }
    option.paramLabel(label).arity(Integer.toString(arity));
    // Choices are in small letters, and what stands for a value is in capitals.
    if (Character.isLowerCase(label.charAt(0))) {
      option.completionCandidates(List.of(label.split("\\|", -1)));
    }
    return arity == 1
        ? option.type(String.class)
        : option.type(String[].class).hideParamSyntax(true);
  }
}
