package io.verbena.profile;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A rank's totals. Its size does not depend on the number of calls. Any thread may call. */
final class Ledger {
  /** Finding the source line takes microseconds, so it is done once for so much time in a call. */
  private static final long LINE_NANOS = 1_000_000;

  private static final int MOST_LINES = 4096;
  private static final int MOST_SERIES = 256;
  private static final int MOST_OPEN_CALLS = 16;

  final int rank;
  final int size;

  private final String host;
  private final int program;
  private final long start = System.nanoTime();
  private final Map<String, Tally> calls = new HashMap<>();
  private final Map<Line, Long> lines = new HashMap<>();
  private final TrafficCounts traffic;
  private final List<Arrivals> series = new ArrayList<>();
  private final Set<Visit> open = Collections.newSetFromMap(new IdentityHashMap<>());

  private long busySince;
  private long inCalls;
  private long uncompared;
  private long elapsed;
  private boolean isFinished;
  private int snapshots;

  private record Line(String call, String line) {}

  private static final class Tally {
    long count;
    long time;
    long longest;
    long bytes;
    long unplaced;
  }

  Ledger(int rank, int size, String host, int program) {
    this.rank = rank;
    this.size = size;
    this.host = host;
    this.program = program;
    traffic = new TrafficCounts(rank, size);
  }

  synchronized void enter(Visit visit) {
    if (open.isEmpty()) {
      busySince = Math.max(busySince, visit.start - start);
    }
    open.add(visit);
  }

  /** Gives the time that the caller is to {@link #place} at its line, if that is due. */
  synchronized long leave(Visit visit, long end, long bytes) {
    if (open.remove(visit) && open.isEmpty() && end - start > busySince) {
      inCalls += end - start - busySince;
      busySince = end - start;
    }
    long time = end - visit.start;
    Tally tally = tallyOf(visit.call);
    tally.time += time;
    tally.longest = Math.max(tally.longest, time);
    tally.bytes += bytes;
    tally.unplaced += time;
    if (++tally.count > 1 && tally.unplaced < LINE_NANOS) {
      return 0;
    }
    long due = tally.unplaced;
    tally.unplaced = 0;
    return due;
  }

  private Tally tallyOf(String call) {
    return calls.computeIfAbsent(call, _ -> new Tally());
  }

  synchronized void place(String call, String line, long time) {
    Line place = new Line(call, line);
    boolean hasRoom = lines.size() < MOST_LINES || lines.containsKey(place);
    lines.merge(hasRoom ? place : new Line(call, ""), time, Long::sum);
  }

  /** A request of that call has turned out to have so many bytes. */
  synchronized void addBytes(String call, long bytes) {
    tallyOf(call).bytes += bytes;
  }

  synchronized void add(Transfer transfer) {
    traffic.add(transfer);
  }

  synchronized void addWait(int peer, boolean isReceiving, long time) {
    traffic.addWait(peer, isReceiving, time);
  }

  synchronized void addUncompared(long time) {
    uncompared += time;
  }

  /**
   * The series for one more communicator or window of these world ranks, or null past the limit.
   * Its members make such things in one order, so they agree on its name without a word.
   */
  synchronized @Nullable Arrivals openSeries(int[] members) {
    if (series.size() == MOST_SERIES) {
      return null;
    }
    long name = 0;
    for (int member : members) {
      name = (name + member + 1) * 0x9e3779b97f4a7c15L;
    }
    for (Arrivals earlier : series) {
      name += earlier.name == name ? 1 : 0;
    }
    series.add(new Arrivals(name, members.length));
    return series.getLast();
  }

  synchronized void finish() {
    elapsed = System.nanoTime() - start;
    isFinished = true;
  }

  /** Commits all totals as events. Calls wait meanwhile, so the totals agree with each other. */
  synchronized void publish() {
    int snapshot = ++snapshots;
    Publisher out =
        event -> {
          event.rank = rank;
          event.snapshot = snapshot;
          event.commit();
        };
    long now = System.nanoTime();
    publishCalls(out, now);
    open.stream().limit(MOST_OPEN_CALLS).forEach(visit -> out.commit(describe(visit, now)));
    lines.forEach(
        (place, time) -> {
          Events.Line event = new Events.Line();
          event.call = place.call;
          event.line = place.line;
          event.time = time;
          out.commit(event);
        });
    traffic.publish(out);
    series.forEach(arrivals -> arrivals.publish(out));
    Events.Rank event = new Events.Rank();
    event.host = host;
    event.program = program;
    event.finished = isFinished;
    event.elapsed = isFinished ? elapsed : now - start;
    event.inCalls = inCalls + (open.isEmpty() ? 0 : now - start - busySince);
    event.uncompared = uncompared;
    out.commit(event);
  }

  /** A call that has not returned counts with its time so far. */
  private void publishCalls(Publisher out, long now) {
    Map<String, Events.CallTotal> totals = new HashMap<>();
    calls.forEach(
        (call, tally) -> {
          Events.CallTotal total = totals.computeIfAbsent(call, _ -> new Events.CallTotal());
          total.count = tally.count;
          total.time = tally.time;
          total.longest = tally.longest;
          total.bytes = tally.bytes;
        });
    for (Visit visit : open) {
      Events.CallTotal total = totals.computeIfAbsent(visit.call, _ -> new Events.CallTotal());
      total.count++;
      total.time += now - visit.start;
      total.longest = Math.max(total.longest, now - visit.start);
    }
    totals.forEach(
        (call, total) -> {
          total.call = call;
          out.commit(total);
        });
  }

  private static Events.OpenCall describe(Visit visit, long now) {
    Events.OpenCall event = new Events.OpenCall();
    event.call = visit.call;
    event.line = Visit.lineIn(Stream.of(visit.thread.getStackTrace()));
    event.peer = visit.peer;
    event.time = now - visit.start;
    return event;
  }
}
