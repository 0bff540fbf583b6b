package io.verbena.bench.compare;

import io.verbena.bench.Api;
import io.verbena.bench.BufferKind;
import io.verbena.bench.Row;
import io.verbena.bench.Statistics;
import io.verbena.bench.compare.Figures.Figure;
import io.verbena.bench.results.Ratio;
import io.verbena.bench.results.Ratios;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.DoublePredicate;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * Verbena's figures beside the peers'. A hypervisor may move the cores near each other or far
 * apart, which changes all times several-fold, so only figures of like distance are compared.
 */
final class Comparison {
  /** Distances are alike if they are within this factor. */
  private static final double ONE_DISTANCE = 2;

  private final List<Row> rows;
  private final Figures verbena;
  private final List<Figures> peers;
  private final List<DoublePredicate> distances;

  /** Rows that no peer has measured are left out. */
  Comparison(List<Row> rows, Figures verbena, List<Figures> peers) {
    this.verbena = verbena;
    this.peers = peers;
    this.rows = rows.stream().filter(row -> !rivals(row).isEmpty()).toList();
    double[] sorted = measuredDistances().sorted().toArray();
    distances = sorted.length == 0 ? List.of(_ -> true) : classify(sorted);
  }

  private List<Figures> rivals(Row row) {
    return peers.stream().filter(peer -> peer.has(Twin.beside(row))).toList();
  }

  private DoubleStream measuredDistances() {
    return Stream.concat(Stream.of(verbena), peers.stream())
        .flatMapToDouble(Figures::distances)
        .filter(nanos -> nanos > 0);
  }

  /** The range that holds most is one distance, and so on with those below and above it. */
  private static List<DoublePredicate> classify(double[] sorted) {
    if (sorted.length == 0) {
      return List.of();
    }
    int from = 0;
    int to = 0;
    for (int start = 0, end = 0; start < sorted.length; start++) {
      while (end < sorted.length && sorted[end] <= ONE_DISTANCE * sorted[start]) {
        end++;
      }
      if (end - start > to - from) {
        from = start;
        to = end;
      }
    }
    double least = sorted[from];
    double most = sorted[to - 1];
    List<DoublePredicate> all = new ArrayList<>(classify(Arrays.copyOf(sorted, from)));
    all.add(nanos -> nanos >= least && nanos <= most);
    all.addAll(classify(Arrays.copyOfRange(sorted, to, sorted.length)));
    return all;
  }

  /** The rows that lack a ratio only because the cores were moved. */
  List<Row> unpaired() {
    return timedInside().stream()
        .filter(row -> distances.stream().allMatch(distance -> ratio(row, distance).isEmpty()))
        .toList();
  }

  private List<Row> timedInside() {
    return rows.stream().filter(row -> !row.benchmark().isWholeJob()).toList();
  }

  /** One for each distance, and one for whole jobs, which are judged apart. */
  List<Ratios> tables() {
    List<Ratios> tables = new ArrayList<>();
    List<Row> timed = timedInside();
    List<DoublePredicate> shown =
        distances.stream().filter(distance -> !ratios(timed, distance).isEmpty()).toList();
    for (DoublePredicate distance : shown) {
      List<String> summary = new ArrayList<>(means(timed, List.of(distance)));
      if (shown.size() > 1 && distance.equals(shown.getLast())) {
        means(timed, shown).forEach(mean -> summary.add("At all distances. " + mean));
      }
      tables.add(table(title(distance), timed, distance, summary));
    }
    List<Row> whole = rows.stream().filter(row -> row.benchmark().isWholeJob()).toList();
    if (!whole.isEmpty()) {
      String title = "Whole jobs, from start to finish";
      DoublePredicate anywhere = _ -> true;
      tables.add(table(title, whole, anywhere, means(whole, List.of(anywhere))));
    }
    return tables;
  }

  private String title(DoublePredicate distance) {
    double[] nanos = measuredDistances().filter(distance).toArray();
    return nanos.length == 0
        ? "After the warm-up"
        : "With a cache line taking %s ns between the cores"
            .formatted(Math.round(Statistics.median(DoubleStream.of(nanos))));
  }

  private Ratios table(String title, List<Row> some, DoublePredicate distance, List<String> means) {
    List<String> summary = new ArrayList<>(means);
    summary.addAll(unsteady(verbena, some, distance));
    for (Figures peer : peers) {
      summary.addAll(unsteady(peer, some.stream().map(Twin::beside).toList(), distance));
      summary.addAll(peer.caveats);
    }
    return new Ratios(title, ratios(some, distance), String.join("\n", summary));
  }

  private static List<String> unsteady(Figures library, List<Row> some, DoublePredicate distance) {
    List<String> names =
        some.stream()
            .filter(row -> library.of(row, distance).stream().anyMatch(each -> !each.steady()))
            .map(Means::name)
            .distinct()
            .toList();
    return names.isEmpty()
        ? List.of()
        : List.of(library.name + " was not always steady in " + String.join("; ", names) + ".");
  }

  private List<Ratio> ratios(List<Row> some, DoublePredicate distance) {
    return some.stream().flatMap(row -> ratio(row, distance).stream()).toList();
  }

  private List<String> means(List<Row> some, List<DoublePredicate> chosen) {
    return Means.of(
        some,
        row -> chosen.stream().flatMap(at -> ratio(row, at).stream()).map(Ratio::value).toList());
  }

  /** There is none unless each library that has the row has it at that distance. */
  private Optional<Ratio> ratio(Row row, DoublePredicate distance) {
    List<Figure> own = verbena.of(row, distance);
    Map<String, Double> times = new LinkedHashMap<>();
    for (Figures peer : rivals(row)) {
      List<Figure> theirs = peer.of(Twin.beside(row), distance);
      if (own.isEmpty() || theirs.isEmpty()) {
        return Optional.empty();
      }
      times.put(peer.name, Figures.median(theirs));
    }
    return Optional.of(
        new Ratio(Means.benchmark(row), row.bytes(), column(row), Figures.median(own), times));
  }

  /** A row with no buffer stands with the first kind that its API has. */
  private String column(Row row) {
    Api api = row.variant().api();
    Optional<BufferKind> kind =
        Stream.concat(Stream.of(row), rows.stream())
            .filter(each -> each.benchmark().hasBuffer() && each.variant().api() == api)
            .filter(each -> each.benchmark().isWholeJob() == row.benchmark().isWholeJob())
            .map(Row::kind)
            .findFirst();
    StringJoiner words = new StringJoiner(", ");
    kind.ifPresent(buffer -> words.add(buffer.toString()));
    return (api == Api.VERBENA ? words : words.add(api.word())).toString();
  }
}
