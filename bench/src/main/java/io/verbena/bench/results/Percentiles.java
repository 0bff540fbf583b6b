package io.verbena.bench.results;

/** How the times of single operations were distributed, in microseconds. Immutable. */
public record Percentiles(
    double min, double p50, double p90, double p99, double p999, double max, long samples) {
  public Percentiles {
    for (double micros : new double[] {min, p50, p90, p99, p999, max}) {
      Require.notNegative(micros, "a percentile");
    }
  }
}
