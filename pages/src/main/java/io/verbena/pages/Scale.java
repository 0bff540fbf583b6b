package io.verbena.pages;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** A range with round ends that holds some values, and the round values to mark in it. */
record Scale(boolean logarithmic, double low, double high, List<Double> ticks) {
  private static final int MOST_STEPS = 6;
  private static final List<Integer> ROUND = List.of(1, 2, 5);

  /** Rounding must not push a value that lies on a tick past it. */
  private static final double SLACK = 1e-9;

  static Scale of(Axis axis, DoubleStream values) {
    DoubleSummaryStatistics range = values.filter(axis::canShow).summaryStatistics();
    double most = range.getMax() > 0 ? range.getMax() : 1;
    if (!axis.logarithmic()) {
      return linear(most, axis.unit());
    }
    double least = Math.min(range.getMin(), most);
    return axis.unit() == Unit.BYTES ? binary(least, most) : decimal(least, most);
  }

  /** From 0 at the low end to 1 at the high. */
  double share(double value) {
    return logarithmic
        ? (Math.log(value) - Math.log(low)) / (Math.log(high) - Math.log(low))
        : value / high;
  }

  private static Scale linear(double most, Unit unit) {
    double least = most / (MOST_STEPS - 1);
    double step =
        unit == Unit.BYTES ? Math.pow(2, above(log2(least))) : rung(rungBelow(least / 1.001) + 1);
    int steps = above(most / step);
    return new Scale(
        false, 0, steps * step, IntStream.rangeClosed(0, steps).mapToObj(i -> i * step).toList());
  }

  private static Scale binary(double least, double most) {
    int first = below(log2(least));
    int last = Math.max(first + 1, above(log2(most)));
    return powers(2, first, last, Math.pow(2, first), Math.pow(2, last));
  }

  private static Scale decimal(double least, double most) {
    int first = rungBelow(least);
    int last = Math.max(first + 1, rungBelow(most * (1 - 10 * SLACK)) + 1);
    if (last - first <= MOST_STEPS) {
      List<Double> ticks = IntStream.rangeClosed(first, last).mapToObj(Scale::rung).toList();
      return new Scale(true, rung(first), rung(last), ticks);
    }
    // The small values are those that people read off, so the low end gets a tick.
    int decade = Math.floorDiv(first, ROUND.size());
    return powers(10, decade, Math.floorDiv(last, ROUND.size()), Math.pow(10, decade), rung(last));
  }

  private static Scale powers(int base, int first, int last, double low, double high) {
    int stride = Math.max(1, Math.ceilDiv(last - first, MOST_STEPS));
    List<Double> ticks =
        IntStream.rangeClosed(first, last)
            .filter(power -> power % stride == 0)
            .mapToObj(power -> Math.pow(base, power))
            .toList();
    return new Scale(true, low, high, ticks);
  }

  /** The ladder 1, 2, 5, 10, 20 and so on, in both directions. */
  private static double rung(int index) {
    return ROUND.get(Math.floorMod(index, ROUND.size()))
        * Math.pow(10, Math.floorDiv(index, ROUND.size()));
  }

  private static int rungBelow(double value) {
    int index = ROUND.size() * (below(Math.log10(value)) + 1);
    while (rung(index) / value > 1 + SLACK) {
      index--;
    }
    return index;
  }

  private static int below(double value) {
    return (int) Math.floor(value + SLACK);
  }

  private static int above(double value) {
    return (int) Math.ceil(value - SLACK);
  }

  private static double log2(double value) {
    return Math.log(value) / Math.log(2);
  }
}
