package io.verbena.bench.models;

import java.util.List;
import java.util.stream.DoubleStream;
import org.hipparchus.linear.Array2DRowRealMatrix;
import org.hipparchus.linear.ArrayRealVector;
import org.hipparchus.linear.QRDecomposition;

/**
 * The model {@code time = latency + bytes / peak bandwidth} over one range of sizes. A term that
 * the range does not determine is zero: small messages say nothing of bandwidth. Immutable.
 *
 * @param sizes how many were fitted
 * @param error the root mean square of the model's errors, as a share of the measured times
 * @param worstError the largest of them
 */
public record Hockney(
    long fromBytes,
    long toBytes,
    int sizes,
    double latencyMicros,
    double microsPerByte,
    double error,
    double worstError) {
  /** A term must stand out from the scatter by this many standard errors. */
  private static final double SIGNIFICANCE = 3;

  /** A few points may lie on a line by chance, but no timing is truer than this. */
  private static final double LEAST_SCATTER = 0.01;

  /** Takes distinct sizes in rising order. */
  static Hockney fit(List<Timing> timings) {
    if (timings.size() == 1) {
      return withErrors(timings, 0, 0);
    }
    Hockney constant = withErrors(timings, solve(timings, true, false)[0], 0);
    Hockney proportional = withErrors(timings, 0, solve(timings, false, true)[0]);
    Hockney simple = proportional.error < constant.error ? proportional : constant;
    double[] terms = solve(timings, true, true);
    Hockney full = withErrors(timings, terms[0], terms[1]);
    double variance = full.squaredErrors() / Math.max(1, timings.size() - 2);
    double gain = simple.squaredErrors() - full.squaredErrors();
    double needed = SIGNIFICANCE * SIGNIFICANCE * Math.max(variance, LEAST_SCATTER * LEAST_SCATTER);
    return terms[0] > 0 && terms[1] > 0 && gain > needed ? full : simple;
  }

  public boolean covers(long bytes) {
    return bytes >= fromBytes && bytes <= toBytes;
  }

  public double micros(long bytes) {
    return latencyMicros + microsPerByte * (double) bytes;
  }

  /** Infinite if the range does not determine it. */
  public double peakBytesPerSecond() {
    return 1e6 / microsPerByte;
  }

  /** The size that gets half of the peak bandwidth. Not a number unless both terms are known. */
  public double halfPeakBytes() {
    return latencyMicros > 0 && microsPerByte > 0 ? latencyMicros / microsPerByte : Double.NaN;
  }

  double squaredErrors() {
    return error * error * sizes;
  }

  /** Each equation is divided by its time, or else the largest size alone would decide. */
  private static double[] solve(List<Timing> timings, boolean constant, boolean perByte) {
    double[][] equations = new double[timings.size()][];
    for (int i = 0; i < equations.length; i++) {
      double one = 1 / timings.get(i).micros();
      double bytes = (double) timings.get(i).bytes() * one;
      equations[i] =
          constant && perByte ? new double[] {one, bytes} : new double[] {constant ? one : bytes};
    }
    var solver = new QRDecomposition(new Array2DRowRealMatrix(equations, false)).getSolver();
    return solver.isNonSingular()
        ? solver.solve(new ArrayRealVector(equations.length, 1.0)).toArray()
        : new double[2];
  }

  private static Hockney withErrors(List<Timing> timings, double latency, double perByte) {
    double[] errors =
        timings.stream()
            .mapToDouble(
                at -> Math.abs((latency + perByte * (double) at.bytes()) / at.micros() - 1))
            .toArray();
    return new Hockney(
        timings.getFirst().bytes(),
        timings.getLast().bytes(),
        timings.size(),
        latency,
        perByte,
        Math.sqrt(DoubleStream.of(errors).map(error -> error * error).average().orElseThrow()),
        DoubleStream.of(errors).max().orElseThrow());
  }
}
