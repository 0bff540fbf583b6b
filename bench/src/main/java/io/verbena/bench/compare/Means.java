package io.verbena.bench.compare;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.verbena.bench.Api;
import io.verbena.bench.BufferKind;
import io.verbena.bench.Row;
import io.verbena.bench.Statistics;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** Words the geometric mean and the worst row of each API, and of each kind of buffer. */
final class Means {
  private Means() {}

  /** A row has a ratio for each distance at which all ran it, and counts once. */
  static List<String> of(List<Row> rows, Function<Row, List<Double>> ratios) {
    List<String> sentences = new ArrayList<>();
    Map<Api, List<Row>> byApi =
        rows.stream().collect(groupingBy(row -> row.variant().api(), TreeMap::new, toList()));
    byApi.forEach(
        (api, all) -> {
          sentences.add(sentence("Through " + api, all, ratios));
          for (BufferKind kind : BufferKind.values()) {
            List<Row> some = all.stream().filter(row -> isOf(kind, row)).toList();
            // A kind that has only some of the benchmarks has no mean of its own.
            if (some.size() < all.size() && inC(some) == inC(all)) {
              sentences.add(
                  sentence("Through " + api + " with " + kind + " buffers", some, ratios));
            }
          }
        });
    return sentences;
  }

  private static boolean isOf(BufferKind kind, Row row) {
    return row.kind() == kind || !row.benchmark().hasBuffer();
  }

  private static long inC(List<Row> rows) {
    return rows.stream().map(Twin::beside).distinct().count();
  }

  /** A mean over only some of the rows would pass for the real one, so it is withheld. */
  private static String sentence(String start, List<Row> rows, Function<Row, List<Double>> ratios) {
    long paired = rows.stream().filter(row -> !ratios.apply(row).isEmpty()).count();
    if (paired < rows.size()) {
      return "%s: no mean, since all libraries ran only %s of the %s rows at one distance."
          .formatted(start, paired, rows.size());
    }
    ToDoubleFunction<Row> mean =
        row -> Statistics.geometricMean(ratios.apply(row).stream().mapToDouble(each -> each));
    ToDoubleFunction<Row> least = row -> ratios.apply(row).stream().reduce(Math::min).orElseThrow();
    Row worst = rows.stream().min(Comparator.comparingDouble(least)).orElseThrow();
    return String.format(
        Locale.ROOT,
        "%s, over %d %s: geometric mean %.2f, worst %.2f at %s%s.",
        start,
        rows.size(),
        rows.size() == 1 ? "row" : "rows",
        Statistics.geometricMean(rows.stream().mapToDouble(mean)),
        least.applyAsDouble(worst),
        name(worst),
        worst.buffer().isEmpty() ? "" : ", " + worst.buffer());
  }

  /** With its variant, but not its API. */
  static String benchmark(Row row) {
    String variant = Twin.beside(row).variant().toString();
    return row.benchmark() + (variant.isEmpty() ? "" : " (" + variant + ")");
  }

  static String name(Row row) {
    return benchmark(row) + (row.bytes() == 0 ? "" : " of " + row.bytes() + " bytes");
  }
}
