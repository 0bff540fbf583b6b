package io.verbena.bench.results;

import java.util.Collections;
import java.util.Map;

/**
 * One row's time in Verbena and in its peers. Immutable.
 *
 * @param peerMicros by library, at least one
 */
public record Ratio(
    String benchmark, long bytes, String buffer, double micros, Map<String, Double> peerMicros) {
  public Ratio {
    Require.present(benchmark, "benchmark");
    Require.notNegative((double) bytes, "bytes");
    Require.present(buffer, "buffer");
    Require.positive(micros, "micros");
    peerMicros = Require.map(peerMicros, "peerMicros");
    peerMicros.values().forEach(time -> Require.positive(time, "peerMicros"));
    if (peerMicros.isEmpty()) {
      throw new IllegalArgumentException("peerMicros is empty");
    }
  }

  /** The fastest peer's time divided by Verbena's. */
  public double value() {
    return Collections.min(peerMicros.values()) / micros;
  }
}
