package io.verbena.bench.results;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.dataformat.csv.CsvMapper;
import tools.jackson.dataformat.csv.CsvSchema;

/**
 * Results as one table, in which each line also names the machine and settings. Any thread may
 * call.
 */
public final class Csv {
  /**
   * Where a spreadsheet would begin a formula: at the start of a cell, or after what it may take
   * for the end of one.
   */
  private static final Pattern FORMULA = Pattern.compile("(?:^|(?<=[;\\t\\r\\n]))(?=[ \"]*[=+@-])");

  private static final List<String> COLUMNS =
      List.of(
          "benchmark",
          "variant",
          "buffer",
          "ranks",
          "bytes",
          "micros",
          "megabytesPerSecond",
          "operationsPerSecond",
          "runs",
          "spreadPercent",
          "minMicros",
          "p50Micros",
          "p90Micros",
          "p99Micros",
          "p999Micros",
          "maxMicros",
          "samples",
          "warmUpSeconds",
          "steady",
          "lineNanos",
          "label",
          "date",
          "library");

  private Csv() {}

  private static final class Line {
    final Map<String, Object> cells = new LinkedHashMap<>();

    Line(String benchmark, long bytes, double micros) {
      put("benchmark", benchmark).put("bytes", bytes).put("micros", micros);
    }

    Line put(String column, @Nullable Object value) {
      if (value != null) {
        cells.putIfAbsent(column, value);
      }
      return this;
    }
  }

  public static String of(Results results) {
    List<Line> lines = new ArrayList<>();
    results.rows().forEach(row -> lines.add(line(row)));
    results.pairs().forEach(matrix -> addPairs(lines, matrix));
    results.ratios().forEach(ratios -> addRatios(lines, ratios));
    Set<String> columns = new LinkedHashSet<>(COLUMNS);
    for (Line line : lines) {
      columns.addAll(line.cells.keySet());
      line.put("label", results.label()).put("library", results.library());
      line.put("date", results.date() == null ? null : results.date().toString());
      results.machine().forEach((name, fact) -> line.put("machine." + name, fact));
      results.settings().forEach((name, value) -> line.put("settings." + name, value));
    }
    lines.stream().limit(1).forEach(line -> columns.addAll(line.cells.keySet()));
    List<List<Object>> table = new ArrayList<>();
    table.add(columns.stream().map(Csv::inert).toList());
    for (Line line : lines) {
      table.add(columns.stream().map(name -> inert(line.cells.getOrDefault(name, ""))).toList());
    }
    return new CsvMapper().writer(CsvSchema.emptySchema()).writeValueAsString(table);
  }

  private static Line line(Result row) {
    Line line =
        new Line(row.benchmark(), row.bytes(), row.micros())
            .put("variant", row.variant())
            .put("buffer", row.buffer())
            .put("ranks", row.ranks())
            .put("megabytesPerSecond", row.megabytesPerSecond())
            .put("operationsPerSecond", row.operationsPerSecond())
            .put("runs", row.runMicros().size())
            .put("spreadPercent", row.spreadPercent())
            .put("warmUpSeconds", row.warmUpSeconds())
            .put("steady", row.steady())
            .put("lineNanos", row.lineNanos());
    Percentiles times = row.percentiles();
    if (times != null) {
      line.put("minMicros", times.min())
          .put("p50Micros", times.p50())
          .put("p90Micros", times.p90())
          .put("p99Micros", times.p99())
          .put("p999Micros", times.p999())
          .put("maxMicros", times.max())
          .put("samples", times.samples());
    }
    row.extras().forEach(line::put);
    return line;
  }

  private static void addPairs(List<Line> lines, PairMatrix matrix) {
    for (PairMatrix.Link link : matrix.links()) {
      lines.add(
          new Line("pairs", matrix.bytes(), link.micros())
              .put("rank", link.one())
              .put("host", matrix.hosts().get(link.one()))
              .put("otherRank", link.other())
              .put("otherHost", matrix.hosts().get(link.other())));
    }
  }

  private static void addRatios(List<Line> lines, Ratios ratios) {
    for (Ratio row : ratios.rows()) {
      row.peerMicros()
          .forEach(
              (peer, micros) ->
                  lines.add(
                      new Line(row.benchmark(), row.bytes(), micros)
                          .put("variant", ratios.title())
                          .put("buffer", row.buffer())
                          .put("library", peer)
                          .put("verbenaMicros", row.micros())
                          .put("ratio", micros / row.micros())));
    }
  }

  private static Object inert(Object cell) {
    return cell instanceof String text ? FORMULA.matcher(text).replaceAll("'") : cell;
  }
}
