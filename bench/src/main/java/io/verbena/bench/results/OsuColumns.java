package io.verbena.bench.results;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Prints rows as the OSU Micro-Benchmarks do: their columns first and ours after them, with all
 * else in comments. Any thread may call.
 */
public final class OsuColumns {
  private static final int SIZE_WIDTH = 10;
  private static final int OSU_WIDTH = 18;
  private static final int OWN_WIDTH = 10;
  private static final String MISSING = "-";

  private OsuColumns() {}

  private record Column(String heading, int width, Function<Result, String> cell) {
    static Column of(
        String heading, int width, int decimals, Function<Result, @Nullable Double> figure) {
      return new Column(
          heading,
          Math.max(width, heading.length() + 2),
          row -> {
            Double value = figure.apply(row);
            return value == null
                ? MISSING
                : String.format(Locale.ROOT, "%." + decimals + "f", value);
          });
    }

    String pad(String text) {
      return " ".repeat(Math.max(1, width - text.length())) + text;
    }
  }

  public static String of(Results results) {
    return Curve.of(results.rows()).stream()
        .map(OsuColumns::table)
        .collect(joining("", preamble(results), ""));
  }

  private static String preamble(Results results) {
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
    return ("# " + oneLine(text)).stripTrailing() + "\n";
  }

  private static String oneLine(String text) {
    return text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " ");
  }

  private static String table(Curve curve) {
    List<Column> columns = columns(curve);
    StringBuilder text = new StringBuilder("\n").append(comment(title(curve.key())));
    text.append(line("# Size", columns, Column::heading));
    for (Result row : curve.rows()) {
      text.append(line(Long.toString(row.bytes()), columns, column -> column.cell.apply(row)));
    }
    return text.toString();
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

  private static String line(String size, List<Column> columns, Function<Column, String> cell) {
    String start = size + " ".repeat(Math.max(0, SIZE_WIDTH - size.length()));
    return columns.stream()
        .map(column -> column.pad(cell.apply(column)))
        .collect(joining("", start, "\n"));
  }

  /** Ours are left out where they would be empty. */
  private static List<Column> columns(Curve curve) {
    List<Column> own = new ArrayList<>();
    own.add(percentile("P50(us)", Percentiles::p50));
    own.add(percentile("P99(us)", Percentiles::p99));
    own.add(percentile("P99.9(us)", Percentiles::p999));
    own.add(Column.of("Spread(%)", OWN_WIDTH, 1, Result::spreadPercent));
    own.add(Column.of("Warm-up(s)", OWN_WIDTH, 2, Result::warmUpSeconds));
    if (curve.rows().stream().anyMatch(row -> row.warmUpSeconds() != null || !row.steady())) {
      own.add(new Column("Steady", 8, row -> row.steady() ? "yes" : "no"));
    }
    own.add(Column.of("Line(ns)", OWN_WIDTH, 0, Result::lineNanos));
    curve.rows().stream()
        .flatMap(row -> row.extras().keySet().stream())
        .distinct()
        .filter(name -> !Result.OVERLAP_EXTRAS.contains(name))
        .forEach(
            name ->
                own.add(extra(oneLine(name), OWN_WIDTH, name.endsWith("Micros") ? 3 : 1, name)));
    own.removeIf(column -> curve.rows().stream().map(column.cell).allMatch(MISSING::equals));
    return Stream.concat(osuColumns(curve.key().metric()).stream(), own.stream()).toList();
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
        row -> row.percentiles() == null ? null : which.apply(row.percentiles()));
  }

  private static Column extra(String heading, int width, int decimals, String name) {
    return Column.of(heading, width, decimals, row -> row.extras().get(name));
  }
}
