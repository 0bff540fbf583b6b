package io.verbena.bench.results;

/** The figure that a benchmark is known by. Immutable. */
public enum Metric {
  /** The time of one message, one way. Hockney's model is fitted to these. */
  LATENCY,
  /** The time of any other operation, such as a collective. */
  TIME,
  BANDWIDTH,
  MESSAGE_RATE,
  /** The extras hold {@link Result#OVERLAP_PERCENT} and the times behind it. */
  OVERLAP
}
