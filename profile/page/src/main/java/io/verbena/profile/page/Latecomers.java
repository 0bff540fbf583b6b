package io.verbena.profile.page;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Compares the ranks' arrivals at collectives, to find who waited for whom. For one thread. */
final class Latecomers {
  private final Map<Series, Map<Integer, List<Block>>> series = new HashMap<>();

  /** One communicator or window. */
  record Series(long name, int members) {}

  /**
   * One rank's sums over consecutive collectives.
   *
   * @param arrival in seconds, from a moment that the members share
   * @param time in nanoseconds
   */
  record Block(int rank, long first, long count, double arrival, long time) {
    Block plus(Block next) {
      return new Block(
          rank,
          Math.min(first, next.first),
          count + next.count,
          arrival + next.arrival,
          time + next.time);
    }
  }

  void add(Series of, Block block) {
    series
        .computeIfAbsent(of, _ -> new HashMap<>())
        .computeIfAbsent(block.rank, _ -> new ArrayList<>())
        .add(block);
  }

  /**
   * Adds each wait in the waiting rank's row and the last rank's column. Gives the nanoseconds in
   * collectives that not all members have recorded.
   */
  long charge(Matrix waits) {
    long uncompared = 0;
    for (var entry : series.entrySet()) {
      for (List<Block> blocks : align(entry.getValue())) {
        long count = blocks.getFirst().count;
        if (blocks.size() == entry.getKey().members
            && blocks.stream().allMatch(block -> block.count == count)) {
          charge(blocks, waits);
        } else {
          uncompared += blocks.stream().mapToLong(Block::time).sum();
        }
      }
    }
    return uncompared;
  }

  /** A rank that got further than the others may have longer blocks, which then hold for all. */
  private static Iterable<List<Block>> align(Map<Integer, List<Block>> ranks) {
    long length =
        ranks.values().stream().flatMap(List::stream).mapToLong(Block::count).max().orElse(1);
    Map<Long, List<Block>> aligned = new HashMap<>();
    for (List<Block> own : ranks.values()) {
      Map<Long, Block> merged = new TreeMap<>();
      own.forEach(block -> merged.merge(block.first / length, block, Block::plus));
      merged.forEach(
          (index, block) -> aligned.computeIfAbsent(index, _ -> new ArrayList<>()).add(block));
    }
    return aligned.values();
  }

  /** A rank need not wait for a later one, as at a broadcast, so its own time is the limit. */
  private static void charge(List<Block> blocks, Matrix waits) {
    Block last = Collections.max(blocks, Comparator.comparingDouble(Block::arrival));
    for (Block block : blocks) {
      long lead = Math.round((last.arrival - block.arrival) * 1e9);
      waits.add(block.rank, last.rank, Math.min(lead, block.time));
    }
  }
}
