package io.verbena.core;

import io.verbena.spi.Directory;
import io.verbena.spi.ProcessManager;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;

/**
 * How the ranks of a starting job come by its {@link JobLayout}. Their seats are collected up a
 * tree, so that most ranks ask the process manager for one value and none for many.
 */
final class Census {
  private static final int FAN_IN = 32;
  private static final String LAYOUT_KEY = "layout";

  private Census() {}

  /** The seats of so many ranks from the owner on: on each line a count, a space and a seat. */
  private static String keyOf(long ranks) {
    return "seats" + ranks;
  }

  static void enter(Directory job, Seat own) {
    job.put(keyOf(1), "1 " + own.text());
  }

  /** A rank that died before it could tell counts as sitting beside the next. */
  static Seat seatOf(Directory job, int rank) {
    for (int owner = rank; ; owner = (owner + 1) % job.size()) {
      String value = job.get(owner, keyOf(1));
      if (value != null) {
        return Seat.parse(value.substring("1 ".length()));
      }
    }
  }

  /** Collective. In a job that survives, a rank does the work of any dead one that it needs. */
  static JobLayout take(ProcessManager job) {
    long span = 1;
    for (; span == 1 || span < job.size(); span *= FAN_IN) {
      job.barrier();
      long whole = span * FAN_IN;
      if (job.rank() % whole == 0) {
        List<Seat> seats = collect(job, job.rank(), span);
        boolean isAll = whole >= job.size();
        job.put(
            isAll ? LAYOUT_KEY : keyOf(whole), isAll ? JobLayout.of(seats).text() : shorten(seats));
      }
    }
    job.barrier();
    String layout = job.get(0, LAYOUT_KEY);
    return layout != null
        ? JobLayout.parse(layout, job.size())
        : JobLayout.of(collect(job, 0, span / FAN_IN));
  }

  /** The seats from the first rank on, which lie in parts of so many ranks. */
  private static List<Seat> collect(Directory job, long first, long span) {
    List<Seat> seats = new ArrayList<>();
    for (long rank = first; rank < Math.min(job.size(), first + span * FAN_IN); rank += span) {
      String runs = span == 1 ? null : job.get((int) rank, keyOf(span));
      if (span == 1) {
        seats.add(seatOf(job, (int) rank));
      } else if (runs != null) {
        expand(runs, seats);
      } else {
        seats.addAll(collect(job, rank, span / FAN_IN));
      }
    }
    return seats;
  }

  private static void expand(String runs, List<Seat> seats) {
    for (String run : runs.split("\n", -1)) {
      String[] words = run.split(" ", 2);
      seats.addAll(Collections.nCopies(Integer.parseInt(words[0]), Seat.parse(words[1])));
    }
  }

  private static String shorten(List<Seat> seats) {
    StringJoiner runs = new StringJoiner("\n");
    for (int first = 0, end = 0; first < seats.size(); first = end) {
      while (end < seats.size() && seats.get(end).equals(seats.get(first))) {
        end++;
      }
      runs.add((end - first) + " " + seats.get(first).text());
    }
    return runs.toString();
  }
}
