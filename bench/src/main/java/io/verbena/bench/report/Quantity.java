package io.verbena.bench.report;

import io.verbena.bench.results.Metric;
import io.verbena.bench.results.Result;
import io.verbena.pages.Axis;
import io.verbena.pages.LinePlot;
import io.verbena.pages.LinePlot.Point;
import io.verbena.pages.Unit;
import java.util.DoubleSummaryStatistics;
import java.util.List;

/** What a chart shows of a row. */
enum Quantity {
  TIME(Axis.log("Time", Unit.SECONDS)),
  BANDWIDTH(Axis.linear("Bandwidth", Unit.BYTES_PER_SECOND)),
  RATE(Axis.log("Rate per second", Unit.COUNT)),
  OVERLAP(Axis.linear("Overlap", Unit.PERCENT));

  private static final Axis SIZE = Axis.log("Message size", Unit.BYTES);

  @SuppressWarnings("ImmutableEnumChecker") // It is a record of a string and an enum.
  final Axis axis;

  Quantity(Axis axis) {
    this.axis = axis;
  }

  static Quantity of(Metric metric) {
    return switch (metric) {
      case LATENCY, TIME -> TIME;
      case BANDWIDTH -> BANDWIDTH;
      case MESSAGE_RATE -> RATE;
      case OVERLAP -> OVERLAP;
    };
  }

  LinePlot plot(String title) {
    return new LinePlot(title, SIZE, axis);
  }

  double of(Result row) {
    return at(row, row.micros());
  }

  String format(Result row) {
    return axis.unit().format(of(row));
  }

  /** Each has the range of its runs. */
  List<Point> points(List<Result> rows) {
    return rows.stream().map(this::point).toList();
  }

  static Point time(long bytes, double micros) {
    return new Point((double) bytes, micros / 1e6);
  }

  private Point point(Result row) {
    DoubleSummaryStatistics runs = new DoubleSummaryStatistics();
    runs.accept(of(row));
    row.runMicros().forEach(micros -> runs.accept(at(row, micros)));
    return new Point((double) row.bytes(), of(row), runs.getMin(), runs.getMax(), !row.steady());
  }

  private double at(Result row, double micros) {
    double seconds = micros / 1e6;
    return switch (this) {
      case TIME -> seconds;
      case BANDWIDTH -> (double) row.bytes() / seconds;
      case RATE -> 1 / seconds;
      case OVERLAP -> row.extras().getOrDefault(Result.OVERLAP_PERCENT, Double.NaN);
    };
  }
}
