package io.verbena.stalls;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/** Finds ranks that wait for each other. It does not recurse: a cycle may be as long as the job. */
final class Cycle {
  private Cycle() {}

  /** Ranks that each wait for the next, and the last for the first. Empty if there are none. */
  static List<Integer> find(List<RankState> ranks) {
    List<Integer> unfinished =
        IntStream.range(0, ranks.size())
            .filter(rank -> !ranks.get(rank).is(RankState.Flag.FINISHING))
            .boxed()
            .toList();
    BitSet seen = new BitSet();
    BitSet onPath = new BitSet();
    List<Integer> path = new ArrayList<>();
    Deque<Iterator<Integer>> choices = new ArrayDeque<>();
    choices.push(IntStream.range(0, ranks.size()).iterator());
    while (true) {
      if (!choices.element().hasNext()) {
        if (path.isEmpty()) {
          return path;
        }
        choices.pop();
        onPath.clear(path.removeLast());
        continue;
      }
      int next = choices.element().next();
      if (onPath.get(next)) {
        return path.subList(path.indexOf(next), path.size());
      }
      if (!seen.get(next)) {
        seen.set(next);
        onPath.set(next);
        path.add(next);
        choices.push(awaitedBy(ranks.get(next), unfinished));
      }
    }
  }

  private static Iterator<Integer> awaitedBy(RankState rank, List<Integer> unfinished) {
    return rank.is(RankState.Flag.FINISHING) && !rank.waits().isEmpty()
        ? unfinished.iterator()
        : rank.waits().stream().flatMap(wait -> wait.awaited().stream()).iterator();
  }
}
