package io.verbena.core;

import io.verbena.ErrorKind;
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

  static Seat seatOf(Directory job, int rank) {
    return Seat.parse(read(job, rank, keyOf(1)).substring("1 ".length()));
  }

  /** Collective. */
  static JobLayout take(ProcessManager job) {
    for (long span = 1; span == 1 || span < job.size(); span *= FAN_IN) {
      job.barrier();
      long whole = span * FAN_IN;
      if (job.rank() % whole == 0) {
        List<Seat> seats = new ArrayList<>();
        for (long rank = job.rank();
            rank < Math.min(job.size(), job.rank() + whole);
            rank += span) {
          expand(read(job, (int) rank, keyOf(span)), seats);
        }
        boolean isAll = whole >= job.size();
        job.put(
            isAll ? LAYOUT_KEY : keyOf(whole), isAll ? JobLayout.of(seats).text() : shorten(seats));
      }
    }
    job.barrier();
    return JobLayout.parse(read(job, 0, LAYOUT_KEY), job.size());
  }

  private static String read(Directory job, int rank, String key) {
    String value = job.get(rank, key);
    if (value == null) {
      throw new Fault(ErrorKind.PEER_LOST, "rank " + rank + " was lost before the job had started")
          .inCall(job.rank(), "init()");
    }
    return value;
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
