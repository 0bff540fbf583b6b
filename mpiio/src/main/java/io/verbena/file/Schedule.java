package io.verbena.file;

/**
 * Which window of the file each aggregator serves in each round. The file is cut into units that
 * are whole stripes, and they are dealt to the aggregators in turn, so no two share a stripe. A
 * unit that is larger than the buffer takes several rounds. Immutable.
 */
final class Schedule {
  static final long NEVER = Long.MAX_VALUE;

  private final int aggregators;
  private final int windowBytes;
  private final long unit;
  private final long roundsPerUnit;

  Schedule(Hints hints) {
    aggregators = hints.aggregators;
    windowBytes = hints.windowBytes;
    long stripe = Math.max(1, hints.stripeBytes);
    unit = Math.max(stripe, windowBytes / stripe * stripe);
    roundsPerUnit = Math.ceilDiv(unit, windowBytes);
  }

  long start(long round, int aggregator) {
    return unitStart(round, aggregator) + round % roundsPerUnit * windowBytes;
  }

  long end(long round, int aggregator) {
    return Math.min(start(round, aggregator) + windowBytes, unitStart(round, aggregator) + unit);
  }

  private long unitStart(long round, int aggregator) {
    return (round / roundsPerUnit * aggregators + aggregator) * unit;
  }

  /** The first round from this one on in which a transfer may have data, or {@link #NEVER}. */
  long nextRound(Transfer transfer, long round) {
    long position = transfer.positionAt(start(round, 0));
    if (position == transfer.to()) {
      return NEVER;
    }
    long cycle = transfer.tiling().offsetOf(position) / unit / aggregators;
    return Math.max(round, cycle * roundsPerUnit);
  }
}
