package io.verbena.bench.results;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One benchmark at one size. Immutable.
 *
 * @param variant what else sets the row apart, such as "window 64" or "4 threads"; or empty
 * @param bytes of one message
 * @param buffer the kind of buffer, or empty
 * @param ranks zero if that is not known
 * @param micros for one operation. For a stream it is the time that passed, divided by the messages
 *     of all pairs in both directions, so that bandwidth and rate follow from it.
 * @param runMicros the same figure from each run, of which {@code micros} is the median
 * @param steady false if the warm-up was given up before the times had settled
 * @param lineNanos the time of a bare cache line from core to core meanwhile
 * @param extras further figures, by names that give the unit
 */
public record Result(
    String benchmark,
    String variant,
    Metric metric,
    long bytes,
    String buffer,
    int ranks,
    double micros,
    List<Double> runMicros,
    @Nullable Percentiles percentiles,
    @Nullable Double warmUpSeconds,
    boolean steady,
    @Nullable Double lineNanos,
    Map<String, Double> extras) {
  /** Among the extras: the time spent computing while a nonblocking call was under way. */
  public static final String COMPUTE_MICROS = "computeMicros";

  /** Among the extras: the time of that call with no computing. */
  public static final String PURE_MICROS = "pureMicros";

  /** Among the extras: how much of that time the computing hid. */
  public static final String OVERLAP_PERCENT = "overlapPercent";

  static final List<String> OVERLAP_EXTRAS = List.of(COMPUTE_MICROS, PURE_MICROS, OVERLAP_PERCENT);

  public Result {
    Require.present(benchmark, "benchmark");
    Require.present(variant, "variant");
    Require.present(metric, "metric");
    Require.present(buffer, "buffer");
    Require.notNegative((double) bytes, "bytes");
    Require.notNegative(ranks, "ranks");
    Require.positive(micros, "micros");
    runMicros = Require.list(runMicros, "runMicros");
    runMicros.forEach(run -> Require.positive(run, "runMicros"));
    extras = Require.map(extras, "extras");
    extras.forEach((name, value) -> Require.finite(value, name));
  }

  /** In millions of bytes, as OSU counts. */
  public double megabytesPerSecond() {
    return (double) bytes / micros;
  }

  public double operationsPerSecond() {
    return 1e6 / micros;
  }

  /** The slowest run less the fastest, as a share of the median. Null without two runs. */
  public @Nullable Double spreadPercent() {
    var runs = runMicros.stream().mapToDouble(run -> run).summaryStatistics();
    return runs.getCount() < 2 ? null : 100 * (runs.getMax() - runs.getMin()) / micros;
  }
}
