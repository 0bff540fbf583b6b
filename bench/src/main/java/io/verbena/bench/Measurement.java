package io.verbena.bench;

import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;

/**
 * What one run of a row measured. Nothing changes one, so any thread may read it.
 *
 * @param micros for one operation, on the slowest rank; zero if the row has only extras
 * @param steady false if the stopwatch gave up waiting for that
 * @param lineNanos the {@link CoreDistance} meanwhile, or zero
 * @param picos of single operations on rank 0, each with a reading of the clock; it may be empty
 * @param extras further figures, by names that give the unit
 * @param pairs microseconds between all ranks, if the row measures that
 */
public record Measurement(
    double micros,
    double warmUpSeconds,
    boolean steady,
    double lineNanos,
    Histogram picos,
    Map<String, Double> extras,
    List<List<Double>> pairs)
    implements Serializable {

  /** It is exact to 1%, and grows as needed. */
  public static Histogram newHistogram() {
    return new Histogram(2);
  }

  static Measurement of(double micros) {
    return new Measurement(micros, 0, true, 0, newHistogram(), Map.of(), List.of());
  }

  Measurement with(Map<String, Double> further) {
    Map<String, Double> all = new LinkedHashMap<>(extras);
    all.putAll(further);
    return new Measurement(micros, warmUpSeconds, steady, lineNanos, picos, all, pairs);
  }

  /** With the warm-up of another measurement that it rests on. */
  Measurement after(Measurement other) {
    double seconds = warmUpSeconds + other.warmUpSeconds;
    return new Measurement(
        micros, seconds, steady && other.steady, lineNanos, picos, extras, pairs);
  }

  /** Of a warm-up: the times that were taken after it. The figure is the median pair's. */
  Measurement betweenPairs(List<List<Double>> times) {
    double median =
        times.isEmpty()
            ? 0
            : Statistics.median(
                times.stream().flatMap(List::stream).mapToDouble(t -> t).filter(t -> t > 0));
    return new Measurement(
        median, warmUpSeconds, steady, lineNanos, newHistogram(), Map.of(), times);
  }
}
