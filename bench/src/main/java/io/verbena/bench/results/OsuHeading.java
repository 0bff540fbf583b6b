package io.verbena.bench.results;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The columns of a table in OSU's text, and so how to read its lines.
 *
 * @param columns their headings, in lower case and without spaces
 * @param main the one that the time follows from
 */
record OsuHeading(List<String> columns, String main, Metric metric) {
  private static final String SIZE = "size";

  /** Headings hold single spaces, and some are only a single space apart. */
  private static final Pattern GAP =
      Pattern.compile("(?i)\\s{2,}|(?<=\\)|size|/s|iterations|validation)\\s");

  private static final Pattern NUMBER = Pattern.compile("\\d+(\\.\\d+)?([eE][-+]?\\d+)?");

  /** The first that a table has is its main one. */
  private static final List<Map.Entry<String, Metric>> MAIN =
      List.of(
          Map.entry("overall(us)", Metric.OVERLAP),
          Map.entry("messages/s", Metric.MESSAGE_RATE),
          Map.entry("bandwidth(mb/s)", Metric.BANDWIDTH),
          Map.entry("bi-bandwidth(mb/s)", Metric.BANDWIDTH),
          Map.entry("mb/s", Metric.BANDWIDTH),
          Map.entry("latency(us)", Metric.LATENCY),
          Map.entry("avglatency(us)", Metric.TIME));

  private static final Map<String, String> EXTRAS =
      Map.of(
          "compute(us)", Result.COMPUTE_MICROS,
          "purecomm.(us)", Result.PURE_MICROS,
          "overlap(%)", Result.OVERLAP_PERCENT);

  /** A line's figures. A time of zero means that they were rounded to nothing. */
  record Figures(long bytes, double micros, Map<String, Double> extras) {}

  /** Empty if the comment is not a heading. A barrier's has no size. */
  static Optional<OsuHeading> of(String comment) {
    List<String> columns =
        Stream.of(GAP.split(comment))
            .map(column -> column.replaceAll("\\s", "").toLowerCase(Locale.ROOT))
            .filter(column -> !column.isEmpty())
            .toList();
    Optional<OsuHeading> heading =
        MAIN.stream()
            .filter(main -> columns.contains(main.getKey()))
            .map(main -> new OsuHeading(columns, main.getKey(), main.getValue()))
            .findFirst();
    if (heading.isEmpty() && columns.indexOf(SIZE) == 0) {
      throw new IllegalArgumentException(
          "none of these columns is a time in us, a bandwidth in MB/s or a message rate: "
              + comment);
    }
    return heading;
  }

  Figures read(String line) {
    List<String> cells = List.of(line.split("\\s+"));
    if (cells.size() != columns.size()) {
      throw new IllegalArgumentException(
          "the heading has %s columns, but this line has %s"
              .formatted(columns.size(), cells.size()));
    }
    if (columns.contains("validation") && cell(cells, "validation").equalsIgnoreCase("fail")) {
      throw new IllegalArgumentException("the benchmark's validation failed at this size");
    }
    String size = columns.contains(SIZE) ? cell(cells, SIZE) : "0";
    if (!size.matches("\\d{1,18}")) {
      throw new IllegalArgumentException("'" + size + "' is not a size in bytes, such as 1024");
    }
    long bytes = Long.parseLong(size);
    double figure = number(cells, main);
    double micros =
        switch (metric) {
          case BANDWIDTH -> (double) bytes / figure;
          case MESSAGE_RATE -> 1e6 / figure;
          case LATENCY, TIME, OVERLAP -> figure;
        };
    Map<String, Double> extras = new HashMap<>();
    columns.stream()
        .filter(EXTRAS::containsKey)
        .forEach(column -> extras.put(EXTRAS.get(column), number(cells, column)));
    return new Figures(bytes, figure == 0 ? 0 : micros, extras);
  }

  private String cell(List<String> cells, String column) {
    return cells.get(columns.indexOf(column));
  }

  private double number(List<String> cells, String column) {
    String cell = cell(cells, column);
    if (!NUMBER.matcher(cell).matches()) {
      throw new IllegalArgumentException("'" + cell + "' is not a number such as 1234.56");
    }
    return Double.parseDouble(cell);
  }
}
