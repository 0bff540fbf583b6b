package io.verbena.collectives;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** A team's ranks by host. Hosts are numbered in the order of their first ranks. */
final class Hosts {
  final int count;

  /** Whether each host has a range of ranks. */
  final boolean areRanges;

  private final int[] hostOfRank;

  /** All ranks, host by host, and where each host's begin. */
  private final int[] ranks;

  private final int[] starts;

  Hosts(Team team) {
    Map<Integer, Integer> numbers = new HashMap<>();
    hostOfRank = new int[team.size()];
    boolean rising = true;
    for (int rank = 0; rank < team.size(); rank++) {
      Integer known = numbers.putIfAbsent(team.hosts()[rank], numbers.size());
      hostOfRank[rank] = known == null ? numbers.size() - 1 : known;
      rising &= hostOfRank[rank] == numbers.size() - 1;
    }
    count = numbers.size();
    areRanges = rising;
    starts = new int[count + 1];
    for (int host : hostOfRank) {
      starts[host + 1]++;
    }
    for (int host = 0; host < count; host++) {
      starts[host + 1] += starts[host];
    }
    ranks = new int[team.size()];
    int[] next = starts.clone();
    for (int rank = 0; rank < team.size(); rank++) {
      ranks[next[hostOfRank[rank]]++] = rank;
    }
  }

  int of(int rank) {
    return hostOfRank[rank];
  }

  /** How many ranks the hosts before this one have. */
  int start(int host) {
    return starts[host];
  }

  /** The rank at a place in the order of hosts. */
  int rankAt(int place) {
    return ranks[place];
  }

  /** A rank's number among those of its host. */
  int localRank(int rank) {
    int host = of(rank);
    return Arrays.binarySearch(ranks, starts[host], starts[host + 1], rank) - starts[host];
  }
}
