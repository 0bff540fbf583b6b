package io.verbena.file;

import io.verbena.Request;
import io.verbena.Span;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who has which bytes in the windows of one round.
 *
 * @param start of the window that this rank aggregates
 * @param shares what the ranks have in that window; none if it is no aggregator
 * @param parts what this rank has in the aggregators' windows
 * @param next the next round in which any rank may have data
 */
record Round(long start, List<Share> shares, List<Part> parts, long next) {
  record Share(int rank, Pattern pattern) {}

  /** So many bytes of this rank's data, from a first one on. */
  record Part(int aggregator, long first, long bytes) {}

  /** Where the shares start in the window. */
  int low() {
    int low = Integer.MAX_VALUE;
    for (Share share : shares) {
      low = Math.min(low, share.pattern.low());
    }
    return low;
  }

  int high() {
    int high = 0;
    for (Share share : shares) {
      high = Math.max(high, share.pattern.high());
    }
    return high;
  }

  /** Agrees on the rounds of one access with the other ranks. For one thread. */
  static final class Planner {
    private static final int PATTERN_TAG = 0;
    private static final long FAILED = -1;

    /** What a rank tells each other one: the ints of its pattern there, and its next round. */
    private static final int NOTE = 2;

    private final Team team;
    private final Schedule schedule;
    private final int aggregators;
    private final Transfer transfer;
    private final long[] told;
    private final long[] heard;
    private final @Nullable Pattern[] latest;

    Planner(Team team, Hints hints, Transfer transfer) {
      this.team = team;
      this.transfer = transfer;
      schedule = new Schedule(hints);
      aggregators = hints.aggregators;
      told = new long[NOTE * team.size];
      heard = new long[NOTE * team.size];
      latest = new Pattern[team.size];
    }

    /** Collective. It gives null on all ranks if any has failed. */
    @Nullable Round plan(long round, boolean failed) {
      List<Part> parts = new ArrayList<>();
      List<Share> outgoing = new ArrayList<>();
      long next = failed ? FAILED : schedule.nextRound(transfer, round + 1);
      for (int rank = 0; rank < team.size; rank++) {
        told[NOTE * rank] = 0;
        told[NOTE * rank + 1] = next;
      }
      long ownStart = 0;
      for (int turn = 0; turn < aggregators; turn++) {
        // Ranks start at different aggregators, so that they do not all crowd one.
        int index = (team.rank + 1 + turn) % aggregators;
        int aggregator = team.aggregator(index);
        long start = schedule.start(round, index);
        ownStart = aggregator == team.rank ? start : ownStart;
        long from = transfer.positionAt(start);
        long to = transfer.positionAt(schedule.end(round, index));
        if (from < to) {
          Pattern pattern = transfer.tiling().patternOf(from, to, start);
          parts.add(new Part(aggregator, from - transfer.from(), to - from));
          outgoing.add(new Share(aggregator, pattern));
          told[NOTE * aggregator] = pattern.code.length;
        }
      }
      team.ranks.allToAll(Span.of(told), Span.of(heard));
      for (int rank = 0; rank < team.size; rank++) {
        next = Math.min(next, heard[NOTE * rank + 1]);
      }
      return next == FAILED ? null : new Round(ownStart, exchange(outgoing), parts, next);
    }

    private List<Share> exchange(List<Share> outgoing) {
      List<Request> sends = new ArrayList<>();
      for (Share share : outgoing) {
        sends.add(team.ranks.async().send(Span.of(share.pattern.code), share.rank, PATTERN_TAG));
      }
      List<Share> shares = new ArrayList<>();
      for (int rank = 0; rank < team.size; rank++) {
        if (heard[NOTE * rank] > 0) {
          int[] code = new int[(int) heard[NOTE * rank]];
          team.ranks.receive(Span.of(code), rank, PATTERN_TAG);
          Pattern pattern = new Pattern(code).orSame(latest[rank]);
          latest[rank] = pattern;
          shares.add(new Share(rank, pattern));
        } else {
          latest[rank] = null;
        }
      }
      sends.forEach(Request::await);
      return shares;
    }
  }
}
