package io.verbena.profile.page;

import static io.verbena.profile.page.Snapshot.seconds;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import jdk.jfr.consumer.RecordedEvent;

/** What all ranks have recorded. Times are in seconds, but those of matrices in nanoseconds. */
final class JobProfile {
  final int size;

  /** Those that have a recording, in order. */
  final List<Rank> ranks = new ArrayList<>();

  final List<Integer> missing = new ArrayList<>();
  final List<OpenCall> openCalls = new ArrayList<>();
  final Map<Line, Double> lines = new HashMap<>();

  /** By kind, the number of calls for each least size. */
  final Map<String, SortedMap<Long, Long>> sizes = new HashMap<>();

  final Map<String, Traffic> traffic = new HashMap<>();
  final Matrix receiving;
  final Matrix sending;
  final Matrix atCollectives;

  private final Latecomers latecomers = new Latecomers();
  private long uncompared;
  private boolean hasOtherJobs;

  record Rank(
      int number,
      String host,
      int program,
      boolean isLast,
      double elapsed,
      double inCalls,
      Map<String, Total> calls) {
    double outside() {
      return Math.max(0, elapsed - inCalls);
    }

    double timeIn(String call) {
      return calls.getOrDefault(call, Total.NONE).time();
    }
  }

  record Total(long count, double time, double longest, long bytes) {
    static final Total NONE = new Total(0, 0, 0, 0);

    Total plus(Total other) {
      return new Total(
          count + other.count,
          time + other.time,
          Math.max(longest, other.longest),
          bytes + other.bytes);
    }
  }

  record OpenCall(int rank, String call, String line, int peer, double time) {}

  record Line(String call, String line) {}

  record Traffic(Matrix counts, Matrix bytes) {}

  private JobProfile(int size) {
    this.size = size;
    receiving = new Matrix(size);
    sending = new Matrix(size);
    atCollectives = new Matrix(size);
  }

  /** The folder has {@code RANK.jfr}, or else {@code RANK.early.jfr}, or neither. */
  static JobProfile read(Path folder, int size) {
    JobProfile job = new JobProfile(size);
    for (int rank = 0; rank < size; rank++) {
      Snapshot snapshot = Snapshot.of(folder, rank).orElse(null);
      if (snapshot == null) {
        job.missing.add(rank);
      } else {
        job.addCalls(rank, snapshot);
        job.addTraffic(snapshot);
        job.addWaits(rank, snapshot);
      }
    }
    job.uncompared += job.latecomers.charge(job.atCollectives);
    return job;
  }

  private void addCalls(int rank, Snapshot snapshot) {
    Map<String, Total> calls = new HashMap<>();
    for (RecordedEvent total : snapshot.all("CallTotal")) {
      calls.put(
          total.getString("call"),
          new Total(
              total.getLong("count"),
              seconds(total, "time"),
              seconds(total, "longest"),
              total.getLong("bytes")));
    }
    RecordedEvent head = snapshot.head();
    ranks.add(
        new Rank(
            rank,
            head.getString("host"),
            head.getInt("program"),
            snapshot.isLast() || head.getBoolean("finished"),
            seconds(head, "elapsed"),
            seconds(head, "inCalls"),
            calls));
    for (RecordedEvent line : snapshot.all("Line")) {
      lines.merge(lineOf(line), seconds(line, "time"), Double::sum);
    }
    for (RecordedEvent open : snapshot.all("OpenCall")) {
      Line line = lineOf(open);
      double time = seconds(open, "time");
      openCalls.add(new OpenCall(rank, line.call, line.line, open.getInt("peer"), time));
      lines.merge(line, time, Double::sum);
    }
  }

  private static Line lineOf(RecordedEvent event) {
    return new Line(event.getString("call"), event.getString("line"));
  }

  private void addTraffic(Snapshot snapshot) {
    for (RecordedEvent range : snapshot.all("Sizes")) {
      sizes
          .computeIfAbsent(range.getString("kind"), _ -> new TreeMap<>())
          .merge(range.getLong("least"), range.getLong("count"), Long::sum);
    }
    for (RecordedEvent pair : snapshot.all("Traffic")) {
      int from = peerIn(pair, "from");
      int to = peerIn(pair, "to");
      Traffic ofKind =
          traffic.computeIfAbsent(
              pair.getString("kind"), _ -> new Traffic(new Matrix(size), new Matrix(size)));
      ofKind.counts.add(from, to, pair.getLong("count"));
      ofKind.bytes.add(from, to, pair.getLong("bytes"));
    }
  }

  private void addWaits(int rank, Snapshot snapshot) {
    for (RecordedEvent wait : snapshot.all("Wait")) {
      receiving.add(rank, peerIn(wait, "peer"), wait.getLong("receiving"));
      sending.add(rank, peerIn(wait, "peer"), wait.getLong("sending"));
    }
    for (RecordedEvent block : snapshot.all("Arrivals")) {
      latecomers.add(
          new Latecomers.Series(block.getLong("series"), block.getInt("members")),
          new Latecomers.Block(
              rank,
              block.getLong("first"),
              block.getLong("count"),
              block.getDouble("arrival"),
              block.getLong("time")));
    }
    uncompared += snapshot.head().getLong("uncompared");
  }

  private int peerIn(RecordedEvent event, String field) {
    int peer = event.getInt(field);
    hasOtherJobs |= peer == size;
    return peer;
  }

  /** In collectives for which the last rank cannot be told. */
  double uncompared() {
    return uncompared * 1e-9;
  }

  /** Each call over all ranks, the longest in sum first. */
  List<Map.Entry<String, Total>> calls() {
    Map<String, Total> totals = new TreeMap<>();
    ranks.forEach(rank -> rank.calls.forEach((call, own) -> totals.merge(call, own, Total::plus)));
    List<Map.Entry<String, Total>> sorted = new ArrayList<>(totals.entrySet());
    sorted.sort((one, other) -> Double.compare(other.getValue().time, one.getValue().time));
    return sorted;
  }

  /** The rows of a matrix that are in use. */
  List<String> labels() {
    return IntStream.range(0, hasOtherJobs ? size + 1 : size).mapToObj(this::nameOf).toList();
  }

  String nameOf(int rank) {
    return rank == size ? "other jobs" : "rank " + rank;
  }
}
