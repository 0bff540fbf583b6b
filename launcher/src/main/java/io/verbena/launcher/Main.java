package io.verbena.launcher;

import io.verbena.launcher.agent.RankOptions;
import io.verbena.launcher.options.ArgumentReader;
import io.verbena.launcher.options.Commands;
import io.verbena.launcher.options.DryRun;
import io.verbena.launcher.program.ClassPath;
import io.verbena.launcher.program.Installation;
import io.verbena.launcher.program.JobRequest;
import io.verbena.launcher.support.LaunchException;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;

/** The {@code verbena} command. For the main thread. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) throws InterruptedException {
    int exitCode;
    try {
      exitCode = execute(List.of(arguments));
    } catch (LaunchException e) {
      System.err.println("verbena: " + e.getMessage());
      exitCode = e.exitCode();
    } catch (IOException | InvalidPathException e) {
      System.err.println("verbena: " + e);
      exitCode = 1;
    }
    System.exit(exitCode);
  }

  private static int execute(List<String> arguments) throws IOException, InterruptedException {
    String command = arguments.isEmpty() ? "" : arguments.getFirst();
    if (command.equals("help")) {
      return execute(
          arguments.size() == 1 ? List.of("--help") : List.of(arguments.get(1), "--help"));
    }
    return Commands.NAMES.contains(command)
        ? launch(command, arguments.subList(1, arguments.size()))
        : Overview.execute(arguments);
  }

  private static int launch(String command, List<String> arguments)
      throws IOException, InterruptedException {
    ArgumentReader reader = new ArgumentReader(command, arguments, System.getenv());
    boolean isBench = command.equals("bench");
    if (reader.asksForHelp() && !isBench) {
      System.out.print(Commands.help(command));
      return 0;
    }
    if (command.equals("classpath")) {
      System.out.println(
          reader.has(Commands.JVM_OPTIONS)
              ? String.join(" ", RankOptions.onAnyHost())
              : ClassPath.format(Installation.ofThisLauncher().rankJars(reader.dialect())));
      return 0;
    }
    Path page = reader.profile();
    JobRequest request = reader.read();
    for (String note : reader.notes()) {
      System.err.println("verbena: " + note);
    }
    if (request.dryRun()) {
      System.out.println(String.join(System.lineSeparator(), DryRun.lines(request)));
      return 0;
    }
    return isBench
        ? BenchDriver.run(reader, request, Installation.ofThisLauncher())
        : Foreground.run(request, Installation.ofThisLauncher(), page);
  }
}
