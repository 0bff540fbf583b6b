package io.verbena.bench.compare;

import io.verbena.bench.Row;
import io.verbena.bench.Statistics;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoublePredicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

/** What one contender printed, over all rounds. */
final class Figures {
  /** The C twin's one kind of buffer, which stands beside each of Java's. */
  private static final String ANY_KIND = "malloc";

  private record Line(
      String benchmark,
      long bytes,
      String kind,
      double micros,
      double warmUp,
      double distance,
      boolean steady) {}

  private final String name;
  private final boolean oneSided;
  private final List<Line> lines = new ArrayList<>();

  /** With {@code oneSided} as in {@link Contender}. */
  Figures(String name, boolean oneSided) {
    this.name = name;
    this.oneSided = oneSided;
  }

  String name() {
    return name;
  }

  /** Takes the rows from a twin's output, and skips the heading and any chatter. */
  Figures add(String output) {
    for (String line : output.lines().toList()) {
      if (line.matches("[a-z]+ +\\d+ +[a-z]+ +[\\d.]+ +[\\d.]+ .*")) {
        String[] columns = line.split(" +", -1);
        lines.add(
            new Line(
                columns[0],
                Long.parseLong(columns[1]),
                columns[2],
                Double.parseDouble(columns[3]),
                Double.parseDouble(columns[4]),
                columns.length > 6 && columns[6].endsWith("ns")
                    ? Double.parseDouble(columns[6].replace("ns", ""))
                    : 0,
                !line.endsWith("unsteady")));
      }
    }
    return this;
  }

  /** The distance between the cores, in nanoseconds, during each figure. */
  DoubleStream distances() {
    return lines.stream().mapToDouble(Line::distance);
  }

  /** The figures that were taken at these distances. */
  Figures at(DoublePredicate distance) {
    Figures some = new Figures(name, oneSided);
    lines.stream().filter(line -> distance.test(line.distance)).forEach(some.lines::add);
    return some;
  }

  /** Whether it has a part in this row, and no figure for it. */
  boolean lacks(Row row) {
    return (oneSided || !row.benchmark().isOneSided()) && !has(row);
  }

  boolean has(Row row) {
    return !rounds(row).isEmpty();
  }

  double micros(Row row) {
    return median(row, Line::micros);
  }

  double warmUpSeconds(Row row) {
    return median(row, Line::warmUp);
  }

  boolean isSteady(Row row) {
    return rounds(row).stream().allMatch(Line::steady);
  }

  private double median(Row row, ToDoubleFunction<Line> figure) {
    return Statistics.median(rounds(row).stream().mapToDouble(figure));
  }

  private List<Line> rounds(Row row) {
    return lines.stream()
        .filter(line -> line.benchmark.equals(row.benchmark().toString()))
        .filter(line -> line.bytes == row.bytes())
        .filter(line -> line.kind.equals(ANY_KIND) || line.kind.equals(row.kind().toString()))
        .toList();
  }
}
