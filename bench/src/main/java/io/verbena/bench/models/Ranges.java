package io.verbena.bench.models;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Divides a curve where a protocol or a cache changes its course. The borders come from the times
 * alone, so this works for any library.
 */
final class Ranges {
  /** Any two points lie on a line. */
  private static final int LEAST_SIZES = 3;

  private static final int MOST_RANGES = 5;

  /** Keeps a sweep of thousands of sizes quick. */
  private static final int MOST_BORDERS = 64;

  /** An error this small is no reason for another range. */
  private static final double GOOD_ENOUGH = 0.02;

  /** Each range has two terms and a border, which counts double since it is searched for. */
  private static final int PARAMETERS = 4;

  /** A time that is this many times off its model is left out. */
  private static final double OUTLIER = 1.5;

  private static final int MOST_OUTLIERS = 4;

  private Ranges() {}

  /** A pause, or one size past the last cache, would drag a whole range with it. */
  static List<Hockney> fit(List<Timing> measured) {
    Map<Long, Timing> bySize = new TreeMap<>();
    measured.forEach(timing -> bySize.putIfAbsent(timing.bytes(), timing));
    List<Timing> kept = new ArrayList<>(bySize.values());
    for (int spare = Math.min(MOST_OUTLIERS, kept.size() / (LEAST_SIZES + 1)); ; spare--) {
      List<Hockney> ranges = divide(kept);
      Timing worst = Collections.max(kept, Comparator.comparingDouble(at -> miss(at, ranges)));
      if (spare == 0 || miss(worst, ranges) < OUTLIER) {
        return ranges;
      }
      kept.remove(worst);
    }
  }

  private static double miss(Timing timing, List<Hockney> ranges) {
    Hockney range =
        ranges.stream().filter(each -> each.covers(timing.bytes())).findFirst().orElseThrow();
    double factor = timing.micros() / range.micros(timing.bytes());
    return Math.max(factor, 1 / factor);
  }

  /** The best division for each number of ranges competes by Schwarz's criterion. */
  private static List<Hockney> divide(List<Timing> timings) {
    int count = timings.size();
    int steps = Math.min(count, MOST_BORDERS);
    int[] borders = IntStream.rangeClosed(0, steps).map(step -> step * count / steps).toArray();

    // For each border, the best division of all before it into 1, 2, ... ranges.
    List<List<List<Hockney>>> best = new ArrayList<>(List.of(List.of(List.of())));
    for (int end = 1; end <= steps; end++) {
      Map<Integer, List<Hockney>> byRanges = new TreeMap<>();
      for (int start = 0; start < end; start++) {
        if (borders[end] - borders[start] >= Math.min(LEAST_SIZES, count)) {
          Hockney last = Hockney.fit(timings.subList(borders[start], borders[end]));
          for (List<Hockney> before : best.get(start)) {
            if (before.size() < MOST_RANGES) {
              List<Hockney> ranges = Stream.concat(before.stream(), Stream.of(last)).toList();
              byRanges.merge(ranges.size(), ranges, (a, b) -> better(a, b, count));
            }
          }
        }
      }
      best.add(List.copyOf(byRanges.values()));
    }
    return best.getLast().stream().reduce((a, b) -> better(a, b, count)).orElseThrow();
  }

  private static List<Hockney> better(List<Hockney> one, List<Hockney> other, int count) {
    return cost(other, count) < cost(one, count) ? other : one;
  }

  private static double cost(List<Hockney> ranges, int count) {
    double variance = ranges.stream().mapToDouble(Hockney::squaredErrors).sum() / count;
    return count * Math.log(variance + GOOD_ENOUGH * GOOD_ENOUGH)
        + PARAMETERS * ranges.size() * Math.log(count);
  }
}
