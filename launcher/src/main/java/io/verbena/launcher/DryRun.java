package io.verbena.launcher;

import io.verbena.launcher.Placement.Starter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What {@code --dry-run} prints. */
final class DryRun {
  private DryRun() {}

  static List<String> lines(JobRequest request) {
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
