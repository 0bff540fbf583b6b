package io.verbena.bench.report;

import io.verbena.bench.models.Findings;
import io.verbena.bench.models.SlowParts;
import io.verbena.bench.results.Curve;
import io.verbena.bench.results.Metric;
import io.verbena.bench.results.PairMatrix;
import io.verbena.bench.results.Ratios;
import io.verbena.bench.results.Result;
import io.verbena.bench.results.Results;
import io.verbena.pages.Chart;
import io.verbena.pages.Page;
import io.verbena.pages.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Lays out the page of {@code verbena bench --report}. The first results give it its title and
 * headlines, and the others are drawn over them. Any thread may call.
 */
public final class Report {
  /** Their rows are drawn in the sections of the models. */
  private static final Set<String> MODEL_INPUTS = Set.of("loggp", "pairs");

  private final List<Run> runs;
  private final List<Series> series;
  private final Page page;
  private final List<Chart> charts = new ArrayList<>();

  private Report(List<Results> results) {
    runs = Run.of(results);
    series = runs.stream().flatMap(run -> run.series().stream()).toList();
    Results first = results.getFirst();
    page =
        new Page(
            first.label().isBlank() ? "Benchmarks" : "Benchmarks: " + first.label(),
            Curve.name(first.library(), first.date() == null ? "" : first.date().toString()));
    addHeadlines(first.rows());
    addWarnings();
    addRatios();
    List<Series> plotted =
        series.stream().filter(one -> !MODEL_INPUTS.contains(one.benchmark())).toList();
    addBenchmarks(plotted);
    addPercentiles(plotted);
    addPairs();
    addModels();
    addMachine();
    addFigures();
  }

  /** Takes at least one set of results. */
  public static String html(List<Results> results) {
    return new Report(results).page.html();
  }

  /** The page's charts as SVG files, by names that are safe in any folder. */
  public static Map<String, String> plots(List<Results> results) {
    Map<String, String> files = new LinkedHashMap<>();
    for (Chart chart : new Report(results).charts) {
      String words = chart.title().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", " ").strip();
      String stem =
          words.isEmpty()
              ? "chart"
              : words.substring(0, Math.min(words.length(), 80)).replace(' ', '-');
      String name = stem + ".svg";
      for (int number = 2; files.containsKey(name); number++) {
        name = stem + "-" + number + ".svg";
      }
      files.put(name, chart.svg());
    }
    return files;
  }

  private void addHeadlines(List<Result> rows) {
    Map<String, String> figures = new LinkedHashMap<>();
    leading(rows, Metric.LATENCY).stream()
        .min(Comparator.comparingDouble(Result::micros))
        .ifPresent(row -> figures.put(caption("Lowest", row), Quantity.TIME.format(row)));
    for (Metric metric : List.of(Metric.BANDWIDTH, Metric.MESSAGE_RATE)) {
      Quantity quantity = Quantity.of(metric);
      String perSecond = metric == Metric.MESSAGE_RATE ? "/s" : "";
      Optional<Result> best =
          leading(rows, metric).stream().max(Comparator.comparingDouble(quantity::of));
      best.ifPresent(row -> figures.put(caption("Highest", row), quantity.format(row) + perSecond));
    }
    if (!figures.isEmpty()) {
      page.headlines(figures);
    }
  }

  private void addWarnings() {
    for (Run run : runs) {
      List<Result> rows = run.results().rows();
      long unsteady = rows.stream().filter(row -> !row.steady()).count();
      if (unsteady > 0) {
        page.warning(
            run.qualify(unsteady + " of the " + rows.size() + " rows")
                + " had not settled when the warm-up ended. Their points are hollow, and the"
                + " tables mark them with ~.");
      }
      String cause = run.results().settings().get("incomplete");
      if (cause != null) {
        page.warning(run.qualify("The run") + " is incomplete: " + cause);
      }
    }
  }

  /** The rows of the first benchmark that has this metric. */
  private static List<Result> leading(List<Result> rows, Metric metric) {
    List<Result> all = rows.stream().filter(row -> row.metric() == metric).toList();
    return all.stream().filter(row -> row.benchmark().equals(all.getFirst().benchmark())).toList();
  }

  private static String caption(String extreme, Result row) {
    return Curve.name(
        extreme + " " + row.benchmark() + ": " + Charts.size(row.bytes()),
        row.buffer(),
        row.variant());
  }

  private void addRatios() {
    if (runs.stream().anyMatch(run -> !run.results().ratios().isEmpty())) {
      page.section("Beside other libraries");
      page.paragraph(
          "A ratio is the fastest peer's time divided by Verbena's. Right of the dashed line, Verbena is faster.");
    }
    for (Run run : runs) {
      for (Ratios ratios : run.results().ratios()) {
        page.subsection(run.qualify(ratios.title())).paragraph(ratios.summary());
        show(Charts.ratios(ratios));
        page.foldedTable("The times of each library", Tables.ratios(ratios));
      }
    }
  }

  private void addBenchmarks(List<Series> plotted) {
    if (!plotted.isEmpty()) {
      page.section("Latency and bandwidth");
      page.paragraph(
          "A point is the median of the runs, and a pale bar through it is their range. Rest the pointer on one for its value.");
      show(Charts.benchmarks(plotted));
    }
  }

  private void addPercentiles(List<Series> plotted) {
    List<Chart> plots = Charts.percentiles(plotted);
    if (!plots.isEmpty()) {
      page.section("Percentiles");
      page.paragraph(
          "The time that a share of the operations stayed within. The tables at the end have every benchmark's.");
      show(plots);
    }
  }

  private void addPairs() {
    if (runs.stream().anyMatch(run -> !run.results().pairs().isEmpty())) {
      page.section("All pairs");
    }
    for (Run run : runs) {
      List<Chart> maps = new ArrayList<>();
      for (PairMatrix matrix : run.results().pairs()) {
        List<SlowParts.Part> slow = SlowParts.of(matrix);
        page.subsection(run.qualify(Findings.title(matrix))).table(Findings.pairs(matrix));
        Findings.verdict(run.results(), matrix, slow)
            .forEach(slow.isEmpty() ? page::paragraph : page::warning);
        maps.add(Charts.pairs(run, matrix, slow));
      }
      show(maps);
    }
  }

  private void addModels() {
    List<Table> fits = runs.stream().map(run -> Findings.hockney(run.results())).toList();
    boolean hasFits = fits.stream().anyMatch(table -> !table.isEmpty());
    if (hasFits || runs.stream().anyMatch(run -> !run.results().logGp().isEmpty())) {
      page.section("Models");
    }
    if (hasFits) {
      page.paragraph(
          Findings.HOCKNEY
              + ". A new range begins where a protocol or a cache changes the curve. Sizes that had"
              + " not settled, or lie far off, are left out. A dash stands for a term that the"
              + " range does not determine. The error is the root mean square, as a share of the"
              + " measured times.");
    }
    for (int i = 0; i < runs.size(); i++) {
      Run run = runs.get(i);
      if (!fits.get(i).isEmpty()) {
        page.subsection(run.qualify("Hockney")).table(fits.get(i));
        show(Charts.models(run));
      }
      if (!run.results().logGp().isEmpty()) {
        page.subsection(run.qualify("LogGP")).table(Findings.logGp(run.results().logGp()));
      }
    }
  }

  private void addMachine() {
    page.section("Machine and settings").table(Tables.facts("Machine", runs, Tables::machine));
    Table settings = Tables.facts("Settings", runs, Results::settings);
    if (!settings.isEmpty()) {
      page.table(settings);
    }
  }

  private void addFigures() {
    if (!series.isEmpty()) {
      page.section("All figures");
    }
    for (List<Series> group : Charts.groups(series, Series::benchmark)) {
      page.foldedTable(group.getFirst().benchmark(), Tables.figures(group));
    }
  }

  private void show(List<Chart> more) {
    if (!more.isEmpty()) {
      charts.addAll(more);
      page.charts(more);
    }
  }
}
