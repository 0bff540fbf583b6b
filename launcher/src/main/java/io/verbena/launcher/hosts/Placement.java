package io.verbena.launcher.hosts;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Which rank runs where. Any thread may use it.
 *
 * @param hostOfRank a host for each rank
 * @param slots how many ranks all the listed hosts have room for, used or not; at least the job's
 */
public record Placement(List<Host> hostOfRank, Starter starter, int slots) {
  /** How agents get to their hosts. */
  public enum Starter {
    /** By ssh, but for a host that {@linkplain Host#isLocal is local}. */
    SSH,
    /** By {@code srun}, on every host: they are nodes of the Slurm allocation. */
    SRUN
  }

  public static Placement local(int ranks) {
    int slots = Math.max(ranks, Runtime.getRuntime().availableProcessors());
    return new Placement(Collections.nCopies(ranks, Host.LOCAL), Starter.SSH, slots);
  }

  /** Fills the hosts' slots in turn. */
  public static Placement on(HostList hosts, int ranks) {
    return new Placement(
        Mapping.BY_SLOT.place(hosts, ranks), Starter.SSH, Math.max(ranks, hosts.slots()));
  }

  public int ranks() {
    return hostOfRank.size();
  }

  /** The hosts that have ranks, in the order of their first. */
  public Map<Host, List<Integer>> ranksByHost() {
    Map<Host, List<Integer>> ranks = new LinkedHashMap<>();
    for (int rank = 0; rank < ranks(); rank++) {
      List<Integer> neighbours = ranks.get(hostOfRank.get(rank));
      if (neighbours == null) {
        neighbours = new ArrayList<>();
        ranks.put(hostOfRank.get(rank), neighbours);
      }
      neighbours.add(rank);
    }
    return ranks;
  }
}
