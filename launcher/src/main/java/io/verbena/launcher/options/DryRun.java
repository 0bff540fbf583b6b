package io.verbena.launcher.options;

import io.verbena.launcher.hosts.Host;
import io.verbena.launcher.hosts.Placement;
import io.verbena.launcher.hosts.Placement.Starter;
import io.verbena.launcher.program.JobRequest;
import io.verbena.launcher.program.Program;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What {@code --dry-run} prints. Any thread may call. */
public final class DryRun {
  private DryRun() {}

  public static List<String> lines(JobRequest request) {
    Placement placement = request.placement();
    Map<Host, String> places = new HashMap<>();
    List<String> lines = new ArrayList<>();
    for (Host host : placement.hostOfRank()) {
      int rank = lines.size();
      Program program = request.programs().get(request.programNumber(rank));
      List<String> words = new ArrayList<>(program.wrapper());
      words.add(program.name());
      words.addAll(program.arguments());
      String place = places.computeIfAbsent(host, _ -> place(host, placement.starter()));
      lines.add("rank " + rank + " on " + place + ": " + String.join(" ", words));
    }
    return lines;
  }

  private static String place(Host host, Starter starter) {
    return host
        + (host.address() == null ? "" : " ifhn=" + host.address())
        + (starter == Starter.SRUN ? " by srun" : host.isLocal() ? "" : " by ssh");
  }
}
