package io.verbena.bench.report;

import static io.verbena.bench.models.Findings.time;

import io.verbena.bench.results.Curve;
import io.verbena.bench.results.Percentiles;
import io.verbena.bench.results.Ratio;
import io.verbena.bench.results.Ratios;
import io.verbena.bench.results.Result;
import io.verbena.bench.results.Results;
import io.verbena.pages.Table;
import io.verbena.pages.Unit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The report's figures in full. */
final class Tables {
  private Tables() {}

  /** Takes the curves of one benchmark. */
  static Table figures(List<Series> group) {
    List<String> extras =
        group.stream()
            .flatMap(series -> series.rows().stream())
            .flatMap(row -> row.extras().keySet().stream())
            .distinct()
            .sorted()
            .toList();
    List<String> headings =
        new ArrayList<>(
            List.of("Case", "Ranks", "Bytes", "Time", "Bandwidth", "A second", "Spread"));
    Charts.PERCENTILES.forEach(which -> headings.add(which.getKey()));
    headings.addAll(List.of("Warm-up", "Cache line"));
    headings.addAll(extras);
    Table table = new Table(1, headings);
    for (Series series : group) {
      for (Result row : series.rows()) {
        List<String> cells = new ArrayList<>();
        cells.add(Curve.name(series.run().name(), row.buffer(), row.variant()));
        cells.addAll(cells(row));
        extras.forEach(name -> cells.add(cell(row.extras().get(name), Unit.COUNT::format)));
        table.row(cells);
      }
    }
    return table;
  }

  private static List<String> cells(Result row) {
    List<String> cells = new ArrayList<>();
    cells.add(row.ranks() == 0 ? "" : Integer.toString(row.ranks()));
    cells.add(Long.toString(row.bytes()));
    cells.add((row.steady() ? "" : "~") + time(row.micros()));
    cells.add(row.bytes() == 0 ? "" : Quantity.BANDWIDTH.format(row));
    cells.add(Quantity.RATE.format(row));
    cells.add(
        cell(row.spreadPercent(), spread -> Unit.PERCENT.format(Math.rint(10 * spread) / 10)));
    Percentiles all = row.percentiles();
    for (var which : Charts.PERCENTILES) {
      cells.add(all != null ? time(which.getValue().applyAsDouble(all)) : "");
    }
    cells.add(cell(row.warmUpSeconds(), Unit.SECONDS::format));
    cells.add(cell(row.lineNanos(), nanos -> time(nanos / 1e3)));
    return cells;
  }

  static Table ratios(Ratios ratios) {
    List<String> peers = peers(ratios.rows());
    List<String> headings =
        new ArrayList<>(List.of("Benchmark", "Buffer", "Bytes", "Ratio", "Verbena"));
    headings.addAll(peers);
    Table table = new Table(2, headings);
    for (Ratio row : ratios.rows()) {
      List<String> cells =
          new ArrayList<>(List.of(row.benchmark(), row.buffer(), Long.toString(row.bytes())));
      cells.addAll(List.of(Unit.RATIO.format(row.value()), time(row.micros())));
      peers.forEach(peer -> cells.add(cell(row.peerMicros().get(peer), micros -> time(micros))));
      table.row(cells);
    }
    return table;
  }

  static List<String> peers(List<Ratio> rows) {
    return rows.stream().flatMap(row -> row.peerMicros().keySet().stream()).distinct().toList();
  }

  /** A column for each run, so that differences stand side by side. */
  static Table facts(String heading, List<Run> runs, Function<Results, Map<String, String>> ofRun) {
    List<String> headings = new ArrayList<>(List.of(heading));
    runs.forEach(run -> headings.add(run.name()));
    List<Map<String, String>> facts = runs.stream().map(run -> ofRun.apply(run.results())).toList();
    Table table = new Table(headings.size(), headings);
    for (String name : facts.stream().flatMap(map -> map.keySet().stream()).distinct().toList()) {
      List<String> cells = new ArrayList<>(List.of(name));
      facts.forEach(map -> cells.add(map.getOrDefault(name, "")));
      table.row(cells);
    }
    return table;
  }

  static Map<String, String> machine(Results results) {
    Map<String, String> facts = new LinkedHashMap<>(Map.of("Library", results.library()));
    if (results.date() != null) {
      facts.put("Date", results.date().toString());
    }
    facts.putAll(results.machine());
    return facts;
  }

  private static String cell(@Nullable Double value, DoubleFunction<String> format) {
    return value == null ? "" : format.apply(value);
  }
}
