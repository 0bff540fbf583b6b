package io.verbena.bench;

/**
 * How long rows are timed. Immutable.
 *
 * @param iterations the steps that give the figure after the warm-up, or zero for the median of the
 *     batches that ended it
 */
public record Timing(double batchSeconds, long iterations) {
  static Timing fromWord(String word) {
    String[] parts = word.split(",", -1);
    return new Timing(Double.parseDouble(parts[0]), Long.parseLong(parts[1]));
  }

  /** As an argument of {@link Bench}. */
  public String toWord() {
    return batchSeconds + "," + iterations;
  }
}
