package io.verbena.profile;

import io.verbena.Communicator;
import io.verbena.Group;
import io.verbena.Topology;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The ranks of a communicator or a window, as ranks of the world. Any thread may call. */
final class Party {
  final Ledger ledger;
  final int rank;
  final boolean isInter;

  /** The ranks that calls name. */
  final int[] partners;

  /** Those that get a block in a neighbourhood collective, in their order. */
  final int[] neighbours;

  private final int[] members;
  private final @Nullable Arrivals arrivals;

  Party(Communicator communicator, Ledger ledger) {
    this.ledger = ledger;
    rank = communicator.rank();
    isInter = communicator.isInter();
    partners = worldRanks(communicator.remoteGroup()).toArray();
    Topology topology = communicator.topology();
    neighbours =
        topology == null
            ? new int[0]
            : IntStream.of(topology.destinations(rank)).map(this::worldRank).toArray();
    members =
        IntStream.concat(worldRanks(communicator.group()), IntStream.of(partners))
            .distinct()
            .sorted()
            .toArray();
    boolean isOfJob = members[members.length - 1] < ledger.size;
    arrivals = members.length > 1 && isOfJob ? ledger.openSeries(members) : null;
  }

  private IntStream worldRanks(Group group) {
    return IntStream.range(0, group.size())
        .map(group::jobRank)
        .map(member -> member >= 0 && member < ledger.size ? member : ledger.size);
  }

  /** Wildcards and the null rank have none. */
  int worldRank(int partner) {
    return partner >= 0 && partner < partners.length ? partners[partner] : Visit.NO_PEER;
  }

  boolean isRoot(int root) {
    return root == (isInter ? Communicator.ROOT : rank);
  }

  /** Between two groups, a rank may leave any collective before others of its own group come. */
  void meet(long end) {
    if (arrivals != null && !isInter) {
      arrivals.meet(end);
    }
  }

  /** Gives the number by which to {@link #stay}. */
  long arrive(long start) {
    return arrivals == null ? 0 : arrivals.arrive(start);
  }

  void stay(long number, long time) {
    if (arrivals != null) {
      arrivals.stay(number, time);
    } else if (members.length > 1) {
      ledger.addUncompared(time);
    }
  }
}
