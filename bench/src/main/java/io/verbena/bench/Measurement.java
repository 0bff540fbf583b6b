package io.verbena.bench;

import java.util.Locale;

/**
 * What a row measured. The C twin prints the same columns.
 *
 * @param seconds for one operation, on the slowest rank
 * @param heapBytes allocated by the calling thread for one operation, on the rank that took most
 * @param lineNanos the {@link CoreDistance} meanwhile
 * @param steady false if the stopwatch gave up waiting for that
 */
record Measurement(
    Row row,
    double seconds,
    double warmUpSeconds,
    double heapBytes,
    double lineNanos,
    boolean steady) {
  static String heading() {
    return "%-13s %10s %-7s %12s %10s %10s %8s"
        .formatted("benchmark", "bytes", "buffer", "us/op", "warm-up-s", "heap-B/op", "line");
  }

  String line() {
    return String.format(
        Locale.ROOT,
        "%-13s %10d %-7s %12.4f %10.2f %10.1f %6.0fns%s",
        row.benchmark(),
        row.bytes(),
        row.kind(),
        seconds * 1e6,
        warmUpSeconds,
        heapBytes,
        lineNanos,
        steady ? "" : " unsteady");
  }
}
