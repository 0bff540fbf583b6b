package io.verbena.bench.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.verbena.bench.models.Findings;
import io.verbena.bench.models.Hockney;
import io.verbena.bench.models.Protocol;
import io.verbena.bench.models.SlowParts;
import io.verbena.bench.results.Curve;
import io.verbena.bench.results.Metric;
import io.verbena.bench.results.PairMatrix;
import io.verbena.bench.results.Percentiles;
import io.verbena.bench.results.Ratio;
import io.verbena.bench.results.Ratios;
import io.verbena.bench.results.Result;
import io.verbena.pages.BarChart;
import io.verbena.pages.Chart;
import io.verbena.pages.HeatMap;
import io.verbena.pages.LinePlot;
import io.verbena.pages.LinePlot.Point;
import io.verbena.pages.Unit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/** The report's pictures. */
final class Charts {
  /** Of the charts that show a single curve. The tables hold the rest. */
  private static final int MOST_OF_A_KIND = 4;

  private static final int MOST_RINGS = 20;
  private static final int MOST_BARS = 24;

  static final List<Map.Entry<String, ToDoubleFunction<Percentiles>>> PERCENTILES =
      List.of(
          Map.entry("Median", Percentiles::p50),
          Map.entry("90%", Percentiles::p90),
          Map.entry("99%", Percentiles::p99),
          Map.entry("99.9%", Percentiles::p999),
          Map.entry("Slowest", Percentiles::max));

  private record Item(Series series, Result row) {}

  private record Setting(Quantity quantity, long bytes) {}

  private Charts() {}

  /** A plot against size for each benchmark that some run swept, and bars for the others. */
  static List<Chart> benchmarks(List<Series> all) {
    List<Chart> charts = new ArrayList<>();
    List<Item> unswept = new ArrayList<>();
    boolean hasStream = all.stream().anyMatch(one -> one.metric() == Metric.BANDWIDTH);
    for (List<Series> group : groups(all, Series::benchmark)) {
      Series first = group.getFirst();
      if (group.stream().anyMatch(one -> one.curve().isSweep())) {
        charts.add(sweep(first.benchmark(), Quantity.of(first.metric()), group));
        if (first.metric() == Metric.LATENCY && !hasStream) {
          charts.add(sweep(first.benchmark() + ", as bandwidth", Quantity.BANDWIDTH, group));
        }
      } else {
        group.forEach(one -> one.rows().forEach(row -> unswept.add(new Item(one, row))));
      }
    }
    unswept.sort(
        Comparator.comparing((Item item) -> setting(item).quantity)
            .thenComparingLong(item -> item.row.bytes()));
    groups(unswept, Charts::setting).forEach(items -> charts.addAll(atOneSize(items)));
    return charts;
  }

  private static Setting setting(Item item) {
    return new Setting(Quantity.of(item.row.metric()), item.row.bytes());
  }

  private static Chart sweep(String title, Quantity quantity, List<Series> group) {
    LinePlot plot = quantity.plot(title);
    group.forEach(one -> plot.curve(one.nameAmong(group), quantity.points(one.rows())));
    return plot;
  }

  private static List<Chart> atOneSize(List<Item> items) {
    Setting setting = setting(items.getFirst());
    List<Series> series = items.stream().map(Item::series).toList();
    List<String> benchmarks = series.stream().map(Series::benchmark).distinct().toList();
    String subject =
        setting.quantity.axis.label()
            + (benchmarks.size() == 1 ? " of " + benchmarks.getFirst() : "");
    return bars(
        setting.bytes == 0 ? subject : subject + " at " + size(setting.bytes),
        setting.quantity.axis.unit(),
        List.of(subject),
        items,
        (chart, item) -> chart.bar(item.series.nameAmong(series), setting.quantity.of(item.row)));
  }

  /** Single messages come first, since their tails are what people look for. */
  static List<Chart> percentiles(List<Series> all) {
    return all.stream()
        .filter(one -> one.rows().stream().anyMatch(row -> row.percentiles() != null))
        .sorted(
            Comparator.comparing((Series one) -> !one.curve().isSweep())
                .thenComparing(Series::metric))
        .limit(MOST_OF_A_KIND)
        .map(Charts::percentiles)
        .toList();
  }

  private static Chart percentiles(Series series) {
    TreeMap<Long, Percentiles> bySize = new TreeMap<>();
    for (Result row : series.rows()) {
      Percentiles times = row.percentiles();
      if (times != null) {
        bySize.put(row.bytes(), times);
      }
    }
    String title = series.run().qualify("Percentiles of " + series.curve().name());
    if (bySize.size() == 1) {
      BarChart chart =
          new BarChart(title + " at " + size(bySize.firstKey()), Unit.SECONDS, List.of("time"));
      Percentiles times = bySize.firstEntry().getValue();
      PERCENTILES.forEach(
          which -> chart.bar(which.getKey(), which.getValue().applyAsDouble(times) / 1e6));
      return chart;
    }
    LinePlot plot = Quantity.TIME.plot(title);
    for (var which : PERCENTILES) {
      List<Point> points = new ArrayList<>();
      bySize.forEach(
          (bytes, times) ->
              points.add(Quantity.time(bytes, which.getValue().applyAsDouble(times))));
      plot.curve(which.getKey(), points);
    }
    return plot;
  }

  static List<Chart> models(Run run) {
    List<Chart> charts = new ArrayList<>();
    for (Series series : run.series()) {
      List<Hockney> ranges =
          Protocol.of(series.curve(), run.results().settings()).stream()
              .flatMap(protocol -> protocol.ranges().stream())
              .toList();
      if (!ranges.isEmpty() && charts.size() < MOST_OF_A_KIND) {
        LinePlot plot = Quantity.TIME.plot(run.qualify("Model of " + series.curve().name()));
        plot.dots("measured; the dashed lines are the model", Quantity.TIME.points(series.rows()));
        for (Hockney range : ranges) {
          plot.guide(
              series.rows().stream()
                  .filter(row -> range.covers(row.bytes()))
                  .map(row -> Quantity.time(row.bytes(), range.micros(row.bytes())))
                  .toList());
        }
        charts.add(plot);
      }
    }
    return charts;
  }

  static Chart pairs(Run run, PairMatrix matrix, List<SlowParts.Part> slow) {
    List<String> labels =
        IntStream.range(0, matrix.ranks())
            .mapToObj(rank -> matrix.hosts().get(rank) + ": " + rank)
            .toList();
    HeatMap map =
        new HeatMap(
            run.qualify(Findings.title(matrix)),
            "Host and rank",
            "Rank",
            labels,
            Unit.SECONDS,
            (one, other) -> matrix.between(one, other) / 1e6);
    // A host or a rank shows as a stripe. It is the lone cells that get lost.
    slow.stream()
        .filter(part -> part.links().size() == 1)
        .limit(MOST_RINGS)
        .map(part -> part.links().getFirst())
        .forEach(link -> map.mark(link.one(), link.other()).mark(link.other(), link.one()));
    return map;
  }

  /** The ratios as bars, and then the times of whatever was swept. */
  static List<Chart> ratios(Ratios ratios) {
    List<Chart> charts =
        bars(
            "Speed against the fastest peer",
            Unit.RATIO,
            List.of("Verbena is ahead", "behind"),
            ratios.rows(),
            (chart, row) ->
                chart
                    .reference(1)
                    .bar(
                        Curve.name(row.benchmark(), size(row.bytes()), row.buffer()),
                        row.value() >= 1 ? row.value() : 0,
                        row.value() < 1 ? row.value() : 0));
    for (List<Ratio> rows :
        groups(ratios.rows(), row -> Curve.name(row.benchmark(), row.buffer()))) {
      if (rows.size() >= Curve.SWEEP) {
        Ratio first = rows.getFirst();
        LinePlot plot =
            Quantity.TIME.plot(Curve.name(first.benchmark(), first.buffer(), "beside the peers"));
        plot.curve(
            "Verbena", rows.stream().map(row -> Quantity.time(row.bytes(), row.micros())).toList());
        for (String peer : Tables.peers(rows)) {
          plot.curve(
              peer,
              rows.stream()
                  .map(
                      row ->
                          Quantity.time(
                              row.bytes(), row.peerMicros().getOrDefault(peer, Double.NaN)))
                  .toList());
        }
        charts.add(plot);
      }
    }
    return charts;
  }

  /** A long list is shared among charts of equal length, which stand side by side. */
  private static <T> List<Chart> bars(
      String title, Unit unit, List<String> parts, List<T> items, BiConsumer<BarChart, T> draw) {
    int count = Math.max(1, Math.ceilDiv(items.size(), MOST_BARS));
    int length = Math.max(1, Math.ceilDiv(items.size(), count));
    List<Chart> charts = new ArrayList<>();
    for (List<T> some : items.stream().gather(Gatherers.windowFixed(length)).toList()) {
      String number = count == 1 ? "" : ", part " + (charts.size() + 1);
      BarChart chart = new BarChart(title + number, unit, parts);
      some.forEach(item -> draw.accept(chart, item));
      charts.add(chart);
    }
    return charts;
  }

  /** In the order of their first members. */
  static <T> List<List<T>> groups(List<T> items, Function<T, Object> key) {
    return List.copyOf(
        items.stream().collect(groupingBy(key, LinkedHashMap::new, toList())).values());
  }

  static String size(long bytes) {
    return Unit.BYTES.format((double) bytes);
  }
}
