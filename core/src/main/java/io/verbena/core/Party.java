package io.verbena.core;

import io.verbena.Cartesian;
import io.verbena.Topology;
import io.verbena.collectives.Plans;
import io.verbena.collectives.Team;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The ranks that take part in collectives together, with their plans: a communicator's, or some
 * other set of them while a new one is made.
 *
 * @param roster this group, and then any other
 */
record Party(Context context, Roster roster, Team team, Plans plans) {

  /**
   * @param remote null if there is one group
   * @param hasBoard whether it is the party that may use the context's board
   */
  static Party of(
      Context context,
      Roster local,
      @Nullable Roster remote,
      @Nullable Topology topology,
      boolean hasBoard) {
    Engine engine = local.engine();
    JobLayout layout = engine.routes.layout;
    int rank = local.rankOf(engine.rank);
    int[] hosts = new int[local.size()];
    boolean oneHost = true;
    for (int member = 0; member < hosts.length; member++) {
      hosts[member] = engine.circles.hostOf(local.jobRank(member));
      oneHost &= hosts[member] == hosts[0];
    }
    boolean isOfJob = !local.hasStrangers() && (remote == null || !remote.hasStrangers());
    if (!isOfJob) {
      // Each job numbers the hosts in its own way.
      Map<Integer, Integer> numbers = new HashMap<>();
      Arrays.setAll(hosts, member -> numbers.computeIfAbsent(hosts[member], _ -> numbers.size()));
    }
    Team team =
        new Team(
            rank,
            local.size(),
            remote == null ? 0 : remote.size(),
            hosts,
            hasBoard
                && isOfJob
                && remote == null
                && hosts.length > 1
                && oneHost
                && layout.hasSharedMemory(),
            isOfJob && layout.isCrowded(),
            topology == null ? new int[0] : topology.sources(rank),
            topology == null ? new int[0] : topology.destinations(rank),
            topology instanceof Cartesian);
    Roster all = remote == null ? local : local.followedBy(remote);
    return new Party(context, all, team, new Plans(team, engine.algorithms));
  }

  boolean isInter() {
    return team.remoteSize() > 0;
  }

  /** How many ranks the calls name, and how many blocks a buffer of many has. */
  int partners() {
    return isInter() ? team.remoteSize() : team.size();
  }

  /** A step's peer as the program knows it. */
  String nameOf(int peer) {
    return peer < team.size()
        ? "rank " + peer
        : "rank " + (peer - team.size()) + " of the other group";
  }
}
