package io.verbena.bench.results;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Prints rows as the OSU Micro-Benchmarks do: their columns first and ours after them, with all
 * else in comments. An instance is for one thread at a time.
 */
public final class OsuColumns {
  private static final int SIZE_WIDTH = 10;
  private static final int OSU_WIDTH = 18;
  private static final int OWN_WIDTH = 10;

  private Curve.@Nullable Key current;
  private List<Column> columns = List.of();

  private record Column(String heading, int width, Function<Result, String> cell) {
    static Column of(
        String heading, int width, int decimals, Function<Result, @Nullable Double> figure) {
      return new Column(
          heading,
          Math.max(width, heading.length() + 2),
          row ->
              figure.apply(row) instanceof Double value
                  ? String.format(Locale.ROOT, "%." + decimals + "f", value)
                  : "-");
    }

    String pad(String text) {
      return " ".repeat(Math.max(1, width - text.length())) + text;
    }
  }

  public static String of(Results results) {
    OsuColumns printer = new OsuColumns();
    return Curve.of(results.rows()).stream()
        .flatMap(curve -> curve.rows().stream())
        .map(printer::next)
        .collect(joining("", preamble(results), ""));
  }

  /** The library, machine and settings. */
  public static String preamble(Results results) {
    StringBuilder text = new StringBuilder(comment("Library: " + results.library()));
    text.append(comment("Label: " + results.label()));
    if (results.date() != null) {
      text.append(comment("Date: " + results.date()));
    }
    for (Map<String, String> facts : List.of(results.machine(), results.settings())) {
      facts.forEach((name, value) -> text.append(comment(name + ": " + value)));
    }
    return text.toString();
  }

  /** One line that scripts pass over, and that cannot steer a terminal. */
  public static String comment(String text) {
    return ("# " + text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " ")).stripTrailing() + "\n";
  }

  /** The row's line, after a heading if it begins a curve. */
  public String next(Result row) {
    String heading = "";
    Curve.Key key = Curve.Key.of(row);
    if (!key.equals(current)) {
      current = key;
      columns = columns(row);
      heading = "\n" + comment(title(key)) + line("# Size", Column::heading);
    }
    return heading + line(Long.toString(row.bytes()), column -> column.cell.apply(row));
  }

  private static String title(Curve.Key key) {
    return "Verbena "
        + key.benchmark()
        + " Test"
        + note("buffer", key.buffer())
        + note("ranks", key.ranks() == 0 ? "" : Integer.toString(key.ranks()))
        + note("variant", key.variant());
  }

  private static String note(String name, String value) {
    return value.isEmpty() ? "" : " [ " + name + ": " + value + " ]";
  }

  private String line(String size, Function<Column, String> cell) {
    String start = size + " ".repeat(Math.max(0, SIZE_WIDTH - size.length()));
    return columns.stream()
        .map(column -> column.pad(cell.apply(column)))
        .collect(joining("", start, "\n"));
  }

  private static List<Column> columns(Result first) {
    List<Column> columns = new ArrayList<>(osuColumns(first.metric()));
    if (first.percentiles() != null) {
      columns.add(percentile("P50(us)", Percentiles::p50));
      columns.add(percentile("P99(us)", Percentiles::p99));
      columns.add(percentile("P99.9(us)", Percentiles::p999));
    }
    if (first.spreadPercent() != null) {
      columns.add(Column.of("Spread(%)", OWN_WIDTH, 1, Result::spreadPercent));
    }
    if (first.warmUpSeconds() != null) {
      columns.add(Column.of("Warm-up(s)", OWN_WIDTH, 2, Result::warmUpSeconds));
      columns.add(new Column("Steady", 8, row -> row.steady() ? "yes" : "no"));
    }
    if (first.lineNanos() != null) {
      columns.add(Column.of("Line(ns)", OWN_WIDTH, 0, Result::lineNanos));
    }
    first.extras().keySet().stream()
        .filter(name -> !Result.OVERLAP_EXTRAS.contains(name))
        .forEach(name -> columns.add(extra(name, OWN_WIDTH, 1, name)));
    return columns;
  }

  /** Times get a third decimal, since two would round the shortest by a tenth. */
  private static List<Column> osuColumns(Metric metric) {
    return switch (metric) {
      case LATENCY -> List.of(Column.of("Latency (us)", OSU_WIDTH, 3, Result::micros));
      case TIME -> List.of(Column.of("Avg Latency(us)", OSU_WIDTH, 3, Result::micros));
      case BANDWIDTH ->
          List.of(Column.of("Bandwidth (MB/s)", OSU_WIDTH, 2, Result::megabytesPerSecond));
      case MESSAGE_RATE ->
          List.of(
              Column.of("MB/s", OSU_WIDTH, 2, Result::megabytesPerSecond),
              Column.of("Messages/s", OSU_WIDTH, 2, Result::operationsPerSecond));
      case OVERLAP ->
          List.of(
              Column.of("Overall(us)", OSU_WIDTH, 3, Result::micros),
              extra("Compute(us)", OSU_WIDTH, 3, Result.COMPUTE_MICROS),
              extra("Pure Comm.(us)", OSU_WIDTH, 3, Result.PURE_MICROS),
              extra("Overlap(%)", OSU_WIDTH, 2, Result.OVERLAP_PERCENT));
    };
  }

  private static Column percentile(String heading, Function<Percentiles, Double> which) {
    return Column.of(
        heading,
        OWN_WIDTH,
        3,
        row -> row.percentiles() instanceof Percentiles all ? which.apply(all) : null);
  }

  private static Column extra(String heading, int width, int decimals, String name) {
    return Column.of(heading, width, decimals, row -> row.extras().get(name));
  }
}
