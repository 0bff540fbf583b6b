package io.verbena.launcher.hosts;

import io.verbena.launcher.hosts.HostList.Entry;
import io.verbena.launcher.hosts.HostList.Style;
import io.verbena.launcher.hosts.Placement.Starter;
import io.verbena.launcher.support.LaunchException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The hosts that a batch system has granted. Any thread may use it. */
public record Allocation(HostList hosts, Starter starter) {
  private static final String NODES = "SLURM_JOB_NODELIST";

  /** Within a step the first counts that step's nodes only, which may be fewer than the job's. */
  private static final List<String> COUNTS =
      List.of("SLURM_TASKS_PER_NODE", "SLURM_JOB_CPUS_PER_NODE");

  public static @Nullable Allocation of(Map<String, String> environment) {
    String nodes = environment.getOrDefault(NODES, environment.getOrDefault("SLURM_NODELIST", ""));
    if (!nodes.isBlank()) {
      return new Allocation(ofSlurm(nodes, environment), Starter.SRUN);
    }
    String file = environment.getOrDefault("PBS_NODEFILE", "");
    return file.isBlank()
        ? null
        : new Allocation(HostList.ofFile(Path.of(file), Style.HYDRA), Starter.SSH);
  }

  /** Starts it by {@code srun} if that can: it knows only these nodes, as Slurm spells them. */
  public Placement adopt(Placement placement) {
    Map<String, Entry> granted = hosts.byName();
    List<Host> nodes = new ArrayList<>();
    for (Host host : placement.hostOfRank()) {
      Entry node = granted.get(host.key());
      if (starter == Starter.SSH || node == null || host.user() != null || host.port() != 0) {
        return placement;
      }
      nodes.add(new Host(node.host().name(), null, 0, host.address()));
    }
    return new Placement(nodes, starter, placement.slots());
  }

  private static HostList ofSlurm(String nodes, Map<String, String> environment) {
    HostList hosts = HostList.ofFlag(nodes, Style.OPEN_MPI, NODES);
    int size = hosts.entries().size();
    String mismatch = null;
    for (String variable : COUNTS) {
      List<Integer> counts = counts(variable, environment.getOrDefault(variable, ""));
      if (counts.size() == size) {
        List<Entry> entries = new ArrayList<>();
        for (Entry entry : hosts.entries()) {
          entries.add(entry.withSlots(counts.get(entries.size())));
        }
        return new HostList(entries, Style.OPEN_MPI);
      }
      if (!counts.isEmpty()) {
        mismatch = variable + " counts " + counts.size() + " nodes, but " + NODES + " has " + size;
      }
    }
    if (mismatch != null) {
      throw LaunchException.usage(mismatch);
    }
    return hosts;
  }

  private static List<Integer> counts(String variable, String value) {
    try {
      return HostRanges.counts(value.strip());
    } catch (IllegalArgumentException e) {
      throw LaunchException.usage(variable + ": " + e.getMessage());
    }
  }
}
