package io.verbena.bench.models;

import io.verbena.bench.results.LogGpSample;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * The parameters of LogGP, in microseconds. Immutable.
 *
 * @param bytes the smallest size, at which the latency, the overheads and the gap hold
 * @param latency what the overheads leave of a one-way time; negative where they overlap
 * @param stream the fit to the gaps of the largest messages, whose slope is G
 */
record LogGp(
    long bytes,
    double latency,
    double sendOverhead,
    double receiveOverhead,
    double gap,
    Hockney stream) {
  /** Takes at least one sample. */
  static LogGp fit(List<LogGpSample> samples) {
    LogGpSample small = Collections.min(samples, Comparator.comparingLong(LogGpSample::bytes));
    List<Hockney> gaps =
        Ranges.fit(samples.stream().map(at -> new Timing(at.bytes(), at.gapMicros())).toList());
    return new LogGp(
        small.bytes(),
        small.oneWayMicros() - small.sendMicros() - small.receiveMicros(),
        small.sendMicros(),
        small.receiveMicros(),
        small.gapMicros(),
        gaps.getLast());
  }
}
