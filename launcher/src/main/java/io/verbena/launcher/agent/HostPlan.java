package io.verbena.launcher.agent;

import io.verbena.launcher.hosts.Host;
import io.verbena.launcher.program.JobRequest;
import io.verbena.launcher.support.LaunchException;
import io.verbena.launcher.support.Words;
import io.verbena.spi.Setting;
import io.verbena.spi.Settings;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;

/**
 * One host's part of a job. Any thread may use it.
 *
 * @param commands one for each program that has ranks there
 * @param library the jars that an ahead-of-time cache is to hold; none for no cache
 * @param address the name or address at which the host list has it called, or empty
 * @param variables the job's own, with its secret
 * @param folder the launcher's working folder
 * @param onePipe whether a rank's standard error joins its output
 */
public record HostPlan(
    List<Rank> ranks,
    List<RankCommand> commands,
    List<Path> library,
    Settings settings,
    String address,
    Map<String, String> variables,
    Path folder,
    int inputRank,
    boolean onePipe) {

  /**
   * @param program the index among the job's programs
   * @param command the index among the host's commands
   */
  record Rank(int number, int program, int command, boolean isDebugged, List<String> arguments) {}

  public static HostPlan of(
      JobRequest request,
      Host host,
      List<Integer> numbers,
      List<RankCommand> commands,
      List<Path> library,
      Map<String, String> variables,
      boolean onePipe) {
    List<Rank> ranks = new ArrayList<>();
    List<RankCommand> used = new ArrayList<>();
    for (int number : numbers) {
      int program = request.programNumber(number);
      if (ranks.isEmpty() || ranks.getLast().program() != program) {
        used.add(commands.get(program));
      }
      ranks.add(
          new Rank(
              number,
              program,
              used.size() - 1,
              number == request.debuggedRank(),
              request.arguments(number)));
    }
    return new HostPlan(
        ranks,
        used,
        library,
        request.settings(),
        Objects.toString(host.address(), ""),
        variables,
        Path.of("").toAbsolutePath(),
        request.inputRank(),
        onePipe);
  }

  public static HostPlan read(Words.Reader in) {
    return new HostPlan(
        in.list(() -> new Rank(in.number(), in.number(), in.number(), in.truth(), in.texts())),
        in.list(() -> RankCommand.read(in)),
        in.list(in::path),
        in.settings(),
        in.text(),
        in.map(),
        in.path(),
        in.number(),
        in.truth());
  }

  public void write(Words.Writer out) {
    out.add(ranks.size());
    for (Rank rank : ranks) {
      out.add(rank.number());
      out.add(rank.program());
      out.add(rank.command());
      out.add(rank.isDebugged());
      out.addList(rank.arguments());
    }
    out.add(commands.size());
    commands.forEach(command -> command.write(out));
    out.addList(library);
    out.addSettings(settings);
    out.add(address);
    out.addMap(variables);
    out.add(folder);
    out.add(inputRank);
    out.add(onePipe);
  }

  public List<Integer> numbers() {
    List<Integer> numbers = new ArrayList<>();
    for (Rank rank : ranks) {
      numbers.add(rank.number());
    }
    return numbers;
  }

  /** Call on the host itself, whose own view of its name counts. */
  Settings settingsOfRanks() {
    if (address.isEmpty() || !settings.get(Setting.IFACE).equals(Setting.AUTO)) {
      return settings;
    }
    try {
      String literal = InetAddress.getByName(address).getHostAddress();
      return settings.with(Setting.IFACE.flag(), literal);
    } catch (UnknownHostException e) {
      throw LaunchException.program("ifhn=" + address + " is not a known name there");
    }
  }

  public HostPlan withCommands(UnaryOperator<RankCommand> change) {
    return with(commands.stream().map(change).toList(), library);
  }

  /** The same plan, with each file of code that it names in another place. */
  public HostPlan withFiles(UnaryOperator<Path> move) {
    return with(
        commands.stream().map(command -> command.withFiles(move)).toList(),
        library.stream().map(move).toList());
  }

  private HostPlan with(List<RankCommand> newCommands, List<Path> newLibrary) {
    return new HostPlan(
        ranks, newCommands, newLibrary, settings, address, variables, folder, inputRank, onePipe);
  }
}
