package io.verbena.bench.compare;

import io.verbena.bench.Row;
import io.verbena.bench.Statistics;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.DoublePredicate;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Verbena's figures beside the peers', in Markdown. */
record Comparison(Figures verbena, List<Figures> peers) {
  /** Figures of one machine, unless its cores were sometimes more than this much further apart. */
  private static final double ONE_DISTANCE = 2;

  /** This comparison, or one of the near and one of the far figures if the cores were moved. */
  List<Comparison> byDistance() {
    double[] sorted = distances().sorted().toArray();
    double near = sorted[sorted.length / 20];
    double far = sorted[sorted.length - 1 - sorted.length / 20];
    if (far <= ONE_DISTANCE * near) {
      return List.of(this);
    }
    double border = Math.sqrt(near * far);
    return List.of(at(distance -> distance < border), at(distance -> distance >= border));
  }

  DoubleStream distances() {
    return Stream.concat(Stream.of(verbena), peers.stream()).flatMapToDouble(Figures::distances);
  }

  private Comparison at(DoublePredicate distance) {
    return new Comparison(
        verbena.at(distance), peers.stream().map(peer -> peer.at(distance)).toList());
  }

  private boolean hasRatio(Row row) {
    return verbena.has(row) && peers.stream().anyMatch(peer -> peer.has(row));
  }

  /** The fastest peer's time divided by Verbena's. */
  double ratio(Row row) {
    double fastest =
        peers.stream()
            .filter(peer -> peer.has(row))
            .mapToDouble(peer -> peer.micros(row))
            .min()
            .orElseThrow(() -> new IllegalStateException("no peer measured " + row));
    return fastest / verbena.micros(row);
  }

  String table(List<Row> rows) {
    List<String> heading = new ArrayList<>(List.of("Benchmark", "Bytes", "Buffer", verbena.name()));
    peers.forEach(peer -> heading.add(peer.name()));
    heading.addAll(List.of("Ratio", "Warm-up, s"));
    StringBuilder table = new StringBuilder(line(heading));
    table.append("| --- | ---: | --- |").append(" ---: |".repeat(heading.size() - 3)).append('\n');
    for (Row row : rows) {
      List<String> cells = new ArrayList<>();
      cells.addAll(
          List.of(row.benchmark().toString(), Long.toString(row.bytes()), row.kind().toString()));
      cells.add(time(verbena, row));
      peers.forEach(peer -> cells.add(time(peer, row)));
      cells.add(hasRatio(row) ? format("%.2f", ratio(row)) : "");
      cells.add(verbena.has(row) ? format("%.1f", verbena.warmUpSeconds(row)) : "");
      table.append(line(cells));
    }
    return table.toString();
  }

  /**
   * A mean over only some of the rows would pass for the real one, so it is withheld.
   *
   * @param name what to call the rows
   */
  String summary(List<Row> rows, String name) {
    long measured =
        rows.stream()
            .filter(row -> hasRatio(row) && peers.stream().noneMatch(peer -> peer.lacks(row)))
            .count();
    if (measured < rows.size()) {
      return format(
          "no mean, since %d of the %d %s ran on every library.", measured, rows.size(), name);
    }
    Row worst = rows.stream().min(Comparator.comparingDouble(this::ratio)).orElseThrow();
    return format(
        "over the %d %s: geometric mean %.2f, minimum %.2f at %s.",
        rows.size(),
        name,
        Statistics.geometricMean(rows.stream().mapToDouble(this::ratio)),
        ratio(worst),
        worst);
  }

  private static String time(Figures figures, Row row) {
    if (!figures.has(row)) {
      return "";
    }
    double micros = figures.micros(row);
    String digits = format(micros < 10 ? "%.3f" : "%.1f", micros);
    return figures.isSteady(row) ? digits : "~" + digits;
  }

  private static String line(List<String> cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency of its own.
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
