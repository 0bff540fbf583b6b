package io.verbena.bench.compare;

import io.verbena.bench.BufferKind;
import io.verbena.bench.Row;
import io.verbena.bench.Statistics;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Verbena's figures beside the peers', in Markdown. */
record Comparison(Figures verbena, List<Figures> peers) {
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
      cells.add(format("%.2f", ratio(row)));
      cells.add(format("%.1f", verbena.warmUpSeconds(row)));
      table.append(line(cells));
    }
    return table.toString();
  }

  /** A mean over only some of the judged rows would pass for the real one, so it is withheld. */
  String summary(Transport transport, BufferKind kind) {
    List<Row> judged = transport.judgedRows(kind);
    long measured = judged.stream().filter(verbena::has).count();
    if (measured < judged.size()) {
      return format(
          "With %s buffers: no mean, since %d of the %d judged rows ran.",
          kind, measured, judged.size());
    }
    Row worst = judged.stream().min(Comparator.comparingDouble(this::ratio)).orElseThrow();
    return format(
        "With %s buffers, over the %d judged rows: geometric mean %.2f, minimum %.2f at %s.",
        kind,
        judged.size(),
        Statistics.geometricMean(judged.stream().mapToDouble(this::ratio)),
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
