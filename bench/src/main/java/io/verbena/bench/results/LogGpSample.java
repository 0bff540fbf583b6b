package io.verbena.bench.results;

/**
 * What LogGP is fitted to, at one size. Immutable.
 *
 * @param oneWayMicros half of a round trip
 * @param sendMicros spent in a send call, when nothing holds it back
 * @param receiveMicros spent in a receive call, when the message has already arrived
 * @param gapMicros between messages in a long stream
 */
public record LogGpSample(
    long bytes, double oneWayMicros, double sendMicros, double receiveMicros, double gapMicros) {
  public LogGpSample {
    Require.notNegative((double) bytes, "bytes");
    Require.positive(oneWayMicros, "oneWayMicros");
    Require.notNegative(sendMicros, "sendMicros");
    Require.notNegative(receiveMicros, "receiveMicros");
    Require.positive(gapMicros, "gapMicros");
  }
}
