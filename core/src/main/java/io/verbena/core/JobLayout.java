package io.verbena.core;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * What all ranks know of where they run, so that they choose alike.
 *
 * @param hasSharedMemory whether all have the shared-memory transport
 * @param spansMachines whether loopback does not reach them all
 * @param isCrowded whether ranks outnumber cores anywhere
 * @param hosts for each rank the number of its host, in order of appearance; empty for one host
 */
@SuppressWarnings("ArrayRecordComponent")
record JobLayout(boolean hasSharedMemory, boolean spansMachines, boolean isCrowded, int[] hosts) {
  static JobLayout of(List<Seat> seats) {
    Map<String, Integer> numbers = new HashMap<>();
    Map<String, Integer> competitors = new HashMap<>();
    int[] hosts = new int[seats.size()];
    boolean shares = true;
    boolean spans = false;
    boolean crowded = false;
    for (int rank = 0; rank < hosts.length; rank++) {
      Seat seat = seats.get(rank);
      hosts[rank] = numbers.getOrDefault(seat.host(), numbers.size());
      numbers.put(seat.host(), hosts[rank]);
      int competing = competitors.getOrDefault(seat.pool(), 0) + 1;
      competitors.put(seat.pool(), competing);
      shares &= seat.sharesMemory();
      spans |= !seat.machine().equals(seats.getFirst().machine());
      crowded |= competing > seat.cores();
    }
    return new JobLayout(shares, spans, crowded, numbers.size() == 1 ? new int[0] : hosts);
  }

  static JobLayout parse(String text, int size) {
    String[] words = text.split(",", -1);
    int[] hosts = new int[words.length == 1 ? 0 : size];
    for (int rank = 0, word = 1;
        rank < hosts.length;
        word = word + 3 < words.length ? word + 3 : 1) {
      int first = Integer.parseInt(words[word]);
      int each = Integer.parseInt(words[word + 2]);
      int ranks = Integer.parseInt(words[word + 1]) * each;
      for (int index = 0; index < ranks && rank < size; index++) {
        hosts[rank++] = first + index / each;
      }
    }
    return new JobLayout(
        words[0].contains("s"), words[0].contains("m"), words[0].contains("c"), hosts);
  }

  /**
   * Flags, and then blocks that repeat until all ranks are placed: a first host, how many hosts,
   * and how many ranks on each. The usual placements take a block or two.
   */
  String text() {
    StringJoiner text = new StringJoiner(",");
    text.add((hasSharedMemory ? "s" : "") + (spansMachines ? "m" : "") + (isCrowded ? "c" : ""));
    for (int rank = 0; rank < hosts.length; ) {
      int first = hosts[rank];
      int each = runAt(rank);
      int count = 0;
      for (; rank < hosts.length && hosts[rank] == first + count && runAt(rank) == each; count++) {
        rank += each;
      }
      text.add(first + "," + count + "," + each);
      if (rank == count * each
          && Arrays.equals(parse(text.toString(), hosts.length).hosts, hosts)) {
        break;
      }
    }
    return text.toString();
  }

  private int runAt(int rank) {
    int end = rank;
    while (end < hosts.length && hosts[end] == hosts[rank]) {
      end++;
    }
    return end - rank;
  }

  /** Whether some ranks need more than shared memory. */
  boolean needsNetwork() {
    return !hasSharedMemory || hosts.length > 0;
  }

  int hostOf(int rank) {
    return hosts.length == 0 ? 0 : hosts[rank];
  }
}
