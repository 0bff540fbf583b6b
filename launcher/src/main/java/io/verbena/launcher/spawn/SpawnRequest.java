package io.verbena.launcher.spawn;

import io.verbena.launcher.hosts.Allocation;
import io.verbena.launcher.hosts.Host;
import io.verbena.launcher.hosts.HostList;
import io.verbena.launcher.hosts.Placement;
import io.verbena.launcher.job.Job;
import io.verbena.launcher.options.ArgumentReader;
import io.verbena.launcher.program.ClassPath;
import io.verbena.launcher.program.Dialect;
import io.verbena.launcher.program.Installation;
import io.verbena.launcher.program.JobRequest;
import io.verbena.launcher.program.Program;
import io.verbena.launcher.support.LaunchException;
import io.verbena.launcher.support.Text;
import io.verbena.launcher.support.Words;
import io.verbena.spi.Setting;
import io.verbena.spi.Settings;
import io.verbena.spi.Spawner.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A job that a rank asks for, in MPI's terms. Hints that are not known here are ignored, as MPI has
 * it.
 *
 * @param parentPath the asking rank's class path, absolute
 * @param moduleOptions the JVM options that give the children the asking rank's modules
 */
record SpawnRequest(
    List<Command> commands,
    String parentPort,
    Settings settings,
    List<Path> parentPath,
    List<String> moduleOptions) {

  static SpawnRequest read(Words.Reader in) {
    return new SpawnRequest(
        in.list(() -> new Command(in.text(), in.texts(), in.number(), in.map())),
        in.text(),
        in.settings(),
        in.list(in::path),
        in.texts());
  }

  void write(Words.Writer out) {
    out.add(commands.size());
    for (Command command : commands) {
      out.add(command.program());
      out.addList(command.arguments());
      out.add(command.ranks());
      out.addMap(command.hints());
    }
    out.add(parentPort);
    out.addSettings(settings);
    out.addList(parentPath);
    out.addList(moduleOptions);
  }

  /** With no hint, ranks run on the host of the one that asks. */
  static Placement place(List<Command> commands) {
    if (commands.stream().mapToLong(Command::ranks).sum() > ArgumentReader.MAXIMUM_RANKS) {
      throw LaunchException.usage("a job has at most " + ArgumentReader.MAXIMUM_RANKS + " ranks");
    }
    List<Host> hosts = new ArrayList<>();
    int slots = 0;
    for (Command command : commands) {
      String list = command.hints().get("host");
      String file = command.hints().get("hostfile");
      Placement part =
          list != null
              ? Placement.on(HostList.ofFlag(list), command.ranks())
              : file != null
                  ? Placement.on(HostList.ofFile(Path.of(file)), command.ranks())
                  : Placement.local(command.ranks());
      hosts.addAll(part.hostOfRank());
      slots = Math.max(slots, part.slots());
    }
    Placement placement =
        new Placement(hosts, Placement.Starter.SSH, Math.max(slots, hosts.size()));
    Allocation allocation = Allocation.of(System.getenv());
    return allocation == null ? placement : allocation.adopt(placement);
  }

  JobRequest toJob(Installation installation) throws IOException {
    Dialect dialect = installation.dialectOn(parentPath);
    List<Path> inherited = new ArrayList<>(parentPath);
    inherited.removeAll(installation.rankJars(dialect));
    List<Program> programs = new ArrayList<>();
    for (Command command : commands) {
      programs.add(programOf(command, inherited));
    }
    // The cores are dealt out to the parents already.
    return Job.unattended(
        programs, place(commands), settings.with(Setting.BIND.flag(), "none"), dialect);
  }

  private Program programOf(Command command, List<Path> inherited) throws IOException {
    Map<String, String> hints = command.hints();
    List<String> words =
        new ArrayList<>(List.of("--host=localhost", "-n", Integer.toString(command.ranks())));
    if (hints.containsKey("wdir")) {
      words.addAll(List.of("--wdir", hints.get("wdir")));
    }
    hints
        .getOrDefault("env", "")
        .lines()
        .filter(line -> !line.isBlank())
        .forEach(line -> words.addAll(List.of("-x", line)));
    List<Path> folders = hints.containsKey("path") ? ClassPath.parse(hints.get("path")) : List.of();
    if (command.program().startsWith("-")) {
      throw LaunchException.usage(Text.quote(command.program()) + " is not a program");
    }
    words.addAll(moduleOptions);
    words.add(find(command.program(), folders));
    words.addAll(command.arguments());

    List<Path> classPath = new ArrayList<>(folders);
    classPath.addAll(inherited);
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.put("CLASSPATH", ClassPath.format(classPath));
    return ArgumentReader.readOne(words, environment);
  }

  private static String find(String program, List<Path> folders) {
    return folders.stream()
        .map(folder -> folder.resolve(program).toAbsolutePath())
        .filter(Files::isRegularFile)
        .map(Path::toString)
        .findFirst()
        .orElse(program);
  }
}
