package io.verbena.bench.models;

import static io.verbena.pages.Unit.BYTES;
import static io.verbena.pages.Unit.BYTES_PER_SECOND;
import static io.verbena.pages.Unit.RATIO;
import static io.verbena.pages.Unit.SECONDS;
import static java.util.stream.Collectors.joining;

import io.verbena.bench.Statistics;
import io.verbena.bench.results.Curve;
import io.verbena.bench.results.LogGpSample;
import io.verbena.bench.results.OsuColumns;
import io.verbena.bench.results.PairMatrix;
import io.verbena.bench.results.PairMatrix.Link;
import io.verbena.bench.results.Results;
import io.verbena.pages.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** The models in words and tables, for the terminal and the page alike. Any thread may call. */
public final class Findings {
  public static final String HOCKNEY = "Hockney's model: time = latency + size / peak bandwidth";

  private static final int MOST_NAMED = 10;
  private static final int MOST_RANKS_PRINTED = 12;

  private Findings() {}

  /** As comments, so that it can follow OSU's columns. Empty if there is nothing to fit. */
  public static String text(Results results) {
    List<String> blocks = new ArrayList<>();
    Table hockney = hockney(results);
    if (!hockney.isEmpty()) {
      blocks.add(HOCKNEY + "\n" + hockney.text());
    }
    if (!results.logGp().isEmpty()) {
      blocks.add("LogGP\n" + logGp(results.logGp()).text());
    }
    for (PairMatrix matrix : results.pairs()) {
      String times = matrix.ranks() <= MOST_RANKS_PRINTED ? times(matrix).text() + "\n" : "";
      String verdict = String.join("\n", verdict(results, matrix, SlowParts.of(matrix)));
      blocks.add(title(matrix) + "\n" + times + pairs(matrix).text() + verdict);
    }
    // Not every terminal has the letter mu.
    return blocks.stream()
        .map(
            block ->
                block
                    .replace(" µs", " us")
                    .lines()
                    .map(OsuColumns::comment)
                    .collect(joining("", "\n", "")))
        .collect(joining());
  }

  public static Table hockney(Results results) {
    Table table =
        new Table(
            2,
            "Benchmark",
            "Protocol",
            "From",
            "To",
            "Fitted",
            "Latency",
            "Peak bandwidth",
            "Half-peak size",
            "Error",
            "Worst");
    for (Curve curve : Curve.of(results.rows())) {
      String name = curve.name();
      for (Protocol protocol : Protocol.of(curve, results.settings())) {
        for (Hockney range : protocol.ranges()) {
          table.row(
              name,
              protocol.name(),
              BYTES.format((double) range.fromBytes()),
              BYTES.format((double) range.toBytes()),
              range.sizes()
                  + " of "
                  + curve.rows().stream().filter(row -> range.covers(row.bytes())).count(),
              range.latencyMicros() > 0 ? time(range.latencyMicros()) : "-",
              BYTES_PER_SECOND.format(range.peakBytesPerSecond()),
              BYTES.format(range.halfPeakBytes()),
              percent(range, range.error()),
              percent(range, range.worstError()));
          name = "";
        }
      }
    }
    return table;
  }

  /** Takes at least one sample. */
  public static Table logGp(List<LogGpSample> samples) {
    LogGp model = LogGp.fit(samples);
    Hockney stream = model.stream();
    String small = "at " + BYTES.format((double) model.bytes());
    String large =
        "%s from %s to %s, error %s"
            .formatted(
                BYTES_PER_SECOND.format(stream.peakBytesPerSecond()),
                BYTES.format((double) stream.fromBytes()),
                BYTES.format((double) stream.toBytes()),
                percent(stream, stream.error()));
    boolean hasSlope = stream.microsPerByte() > 0;
    return new Table(2, "Parameter", "Measured", "Value")
        .row(
            "L, latency",
            small + (model.latency() < 0 ? "; the overheads overlap" : ""),
            time(model.latency()))
        .row("o, overhead of a send", small, time(model.sendOverhead()))
        .row("o, overhead of a receive", small, time(model.receiveOverhead()))
        .row("g, gap per message", small, time(model.gap()))
        .row(
            "G, gap per byte",
            hasSlope ? large : "needs larger sizes",
            hasSlope ? time(stream.microsPerByte()) : "-");
  }

  public static String title(PairMatrix matrix) {
    return "All pairs, one way, " + BYTES.format((double) matrix.bytes());
  }

  /** The range of the times within hosts and between them. */
  public static Table pairs(PairMatrix matrix) {
    Table table = new Table(1, "Pairs", "Count", "Fastest", "Median", "Slowest");
    for (boolean within : new boolean[] {true, false}) {
      List<Link> links = SlowParts.links(matrix, within);
      if (!links.isEmpty()) {
        table.row(
            within ? "within a host" : "between hosts",
            Integer.toString(links.size()),
            time(links.getFirst().micros()),
            time(Statistics.median(links.stream().mapToDouble(Link::micros))),
            time(links.getLast().micros()));
      }
    }
    return table;
  }

  /** A sentence for each slow part, or one that says there is none. */
  public static List<String> verdict(
      Results results, PairMatrix matrix, List<SlowParts.Part> parts) {
    if (parts.isEmpty()) {
      return List.of(allClear(matrix));
    }
    List<String> sentences = new ArrayList<>();
    for (SlowParts.Part part : parts.subList(0, Math.min(parts.size(), MOST_NAMED))) {
      sentences.add(
          "Slow at %s: %s takes %s, %s the typical %s."
              .formatted(
                  BYTES.format((double) matrix.bytes()),
                  part.name(),
                  time(part.micros()),
                  RATIO.format(part.factor()),
                  time(part.typicalMicros())));
    }
    if (parts.size() > MOST_NAMED) {
      sentences.add(
          (parts.size() - MOST_NAMED)
              + " more are slow. So many may be the topology, or a busy machine.");
    }
    if (results.rows().stream()
        .anyMatch(
            row ->
                row.benchmark().equals("pairs")
                    && row.bytes() == matrix.bytes()
                    && !row.steady())) {
      sentences.add("These times had not settled. Repeat the run before you trust this verdict.");
    }
    return sentences;
  }

  private static String allClear(PairMatrix matrix) {
    if (matrix.ranks() < 3) {
      return "It takes three ranks to tell a slow link from the others.";
    }
    return "No host, rank or link takes "
        + RATIO.format(SlowParts.FACTOR)
        + " the typical time."
        + (matrix.hosts().stream().distinct().count() == 2
            ? " It takes a third host to judge the link between these two."
            : "");
  }

  private static Table times(PairMatrix matrix) {
    List<String> headings = new ArrayList<>(List.of("Rank"));
    IntStream.range(0, matrix.ranks()).forEach(rank -> headings.add(Integer.toString(rank)));
    Table table = new Table(1, headings);
    for (int one = 0; one < matrix.ranks(); one++) {
      List<String> cells = new ArrayList<>(List.of(one + " " + matrix.hosts().get(one)));
      for (int other = 0; other < matrix.ranks(); other++) {
        cells.add(matrix.between(one, other) > 0 ? time(matrix.between(one, other)) : "-");
      }
      table.row(cells);
    }
    return table;
  }

  public static String time(double micros) {
    return SECONDS.format(micros / 1e6);
  }

  /** A line through two points has no error to speak of. */
  private static String percent(Hockney range, double share) {
    int terms = Double.isNaN(range.halfPeakBytes()) ? 1 : 2;
    return range.sizes() <= terms ? "-" : String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }
}
