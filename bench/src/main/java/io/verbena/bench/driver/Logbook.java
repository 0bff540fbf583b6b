package io.verbena.bench.driver;

import io.verbena.bench.Bench;
import io.verbena.bench.Dispatch;
import io.verbena.bench.Measurement;
import io.verbena.bench.Overheads;
import io.verbena.bench.Row;
import io.verbena.bench.Statistics;
import io.verbena.bench.results.LogGpSample;
import io.verbena.bench.results.PairMatrix;
import io.verbena.bench.results.Percentiles;
import io.verbena.bench.results.Result;
import io.verbena.bench.results.Results;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * All runs of all rows so far. A row's figures are the medians of its runs, and its percentiles are
 * of all their operations. Any thread may call.
 */
final class Logbook {
  private final Instant date = Instant.now().truncatedTo(ChronoUnit.SECONDS);
  private final Map<Row, List<Measurement>> runs = new LinkedHashMap<>();
  private Dispatch.@Nullable Place place;

  synchronized void enter(Dispatch.Place where) {
    place = where;
  }

  synchronized void enter(Row row, Measurement measurement) {
    runs.computeIfAbsent(row, _ -> new ArrayList<>()).add(measurement);
  }

  synchronized boolean knowsPlace() {
    return place != null;
  }

  /** A job must have told it. */
  synchronized Dispatch.Place place() {
    return Objects.requireNonNull(place);
  }

  synchronized boolean isEmpty() {
    return runs.isEmpty();
  }

  /**
   * It must not be empty.
   *
   * @param label or null for the host's name and the transport
   * @param chosen the settings that the command line gave
   */
  synchronized Results results(@Nullable String label, Map<String, String> chosen) {
    Dispatch.Place where = place();
    Map<String, String> settings = new LinkedHashMap<>(chosen);
    settings.putAll(where.settings());
    Map<String, String> machine = new LinkedHashMap<>(where.machine());
    describeDistance(machine);
    List<Result> rows = new ArrayList<>();
    List<PairMatrix> pairs = new ArrayList<>();
    List<LogGpSample> logGp = new ArrayList<>();
    runs.forEach(
        (row, all) -> {
          Map<String, Double> extras = extras(all);
          double micros = median(all, Measurement::micros);
          if (micros == 0) {
            extras.forEach((name, value) -> machine.put(name, format("%.1f", value)));
            return;
          }
          rows.add(result(row, all, where.hosts().size()));
          // A model takes one series of sizes.
          if (isOfFirstSeries(row) && !all.getFirst().pairs().isEmpty()) {
            pairs.add(new PairMatrix(row.bytes(), where.hosts(), pairs(all)));
          } else if (isOfFirstSeries(row)) {
            Overheads.sample(row.bytes(), micros, extras).ifPresent(logGp::add);
          }
        });
    String usual =
        (where.hosts().getFirst() + " " + settings.getOrDefault("transport", "")).strip();
    return new Results(
        Objects.requireNonNullElse(label, usual),
        date,
        "Verbena " + Bench.class.getPackage().getImplementationVersion(),
        machine,
        settings,
        rows,
        pairs,
        logGp,
        List.of());
  }

  private boolean isOfFirstSeries(Row row) {
    return runs.keySet().stream()
        .filter(each -> each.benchmark().equals(row.benchmark()))
        .limit(1)
        .allMatch(first -> first.kind() == row.kind() && first.variant().equals(row.variant()));
  }

  private void describeDistance(Map<String, String> machine) {
    var nanos =
        runs.values().stream()
            .flatMap(List::stream)
            .mapToDouble(Measurement::lineNanos)
            .filter(each -> each > 0)
            .summaryStatistics();
    if (nanos.getCount() > 0) {
      machine.put(
          "Cache line between the cores",
          format("%.0f", nanos.getMin()) + " to " + format("%.0f ns", nanos.getMax()));
    }
  }

  private static Result result(Row row, List<Measurement> all, int ranks) {
    double lineNanos = median(all, Measurement::lineNanos);
    return new Result(
        row.benchmark().name(),
        row.variant().toString(),
        row.benchmark().metric(),
        row.bytes(),
        row.buffer(),
        ranks,
        median(all, Measurement::micros),
        all.stream().map(Measurement::micros).toList(),
        percentiles(all),
        median(all, Measurement::warmUpSeconds),
        all.stream().allMatch(Measurement::steady),
        lineNanos > 0 ? lineNanos : null,
        extras(all));
  }

  private static @Nullable Percentiles percentiles(List<Measurement> all) {
    Histogram picos = Measurement.newHistogram();
    all.forEach(run -> picos.add(run.picos()));
    if (picos.getTotalCount() == 0) {
      return null;
    }
    return new Percentiles(
        micros(picos, 0),
        micros(picos, 50),
        micros(picos, 90),
        micros(picos, 99),
        micros(picos, 99.9),
        micros(picos, 100),
        picos.getTotalCount());
  }

  private static double micros(Histogram picos, double percentile) {
    return (double) picos.getValueAtPercentile(percentile) / 1e6;
  }

  private static Map<String, Double> extras(List<Measurement> all) {
    Map<String, Double> extras = new LinkedHashMap<>();
    for (String name : all.getFirst().extras().keySet()) {
      extras.put(name, median(all, run -> Objects.requireNonNull(run.extras().get(name))));
    }
    return extras;
  }

  private static List<List<Double>> pairs(List<Measurement> all) {
    int ranks = all.getFirst().pairs().size();
    return IntStream.range(0, ranks)
        .mapToObj(
            from ->
                IntStream.range(0, ranks)
                    .mapToObj(to -> median(all, run -> run.pairs().get(from).get(to)))
                    .toList())
        .toList();
  }

  private static double median(List<Measurement> all, ToDoubleFunction<Measurement> figure) {
    return Statistics.median(all.stream().mapToDouble(figure));
  }

  private static String format(String pattern, double value) {
    return String.format(Locale.ROOT, pattern, value);
  }
}
