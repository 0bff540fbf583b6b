package io.verbena.memreg;

/**
 * What refusals have shown of how much memory a device will pin. It is a guess, since others in the
 * process draw on the same limit, so it is forgotten once it has held back enough requests.
 */
final class Allowance {
  static final int PATIENCE = 256;

  private long refusedTotal = Long.MAX_VALUE;
  private int patience;

  boolean admits(long total) {
    return total < refusedTotal;
  }

  void noteRefusal(long total) {
    refusedTotal = Math.min(refusedTotal, total);
    patience = PATIENCE;
  }

  /** Counts a request that would bring the pinned bytes to that total. */
  void noteRequest(long total) {
    if (!admits(total) && --patience == 0) {
      refusedTotal = Long.MAX_VALUE;
    }
  }
}
