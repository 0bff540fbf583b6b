package io.verbena.shm;

/**
 * Keeps a waiter from looking too soon at the cache line in which its peer is about to answer. A
 * look takes the line away, and the peer must fetch it again to write. So the waiter lets about as
 * much time pass as prompt answers have lately taken, which is a few hundred nanoseconds at most.
 */
final class Restraint {
  private static final int MOST_LOADS = 2048;

  /** A look too soon costs two more transfers, so the hold grows faster than it shrinks. */
  private static final int GROWTH = 16;

  private static final int DECAY_SHIFT = 9;

  /** Loads of it pass the time: a pause instruction is too coarse on many processors. */
  private volatile int idle;

  private int loads;

  void hold() {
    for (int left = loads; left > 0; left--) {
      var _ = idle;
    }
  }

  /** The first look after the hold has found the answer. */
  void onAnswerWaiting() {
    loads = Math.max(loads - 1 - (loads >> DECAY_SHIFT), 0);
  }

  /** It has not. Only an answer that then came promptly, and in that line, was worth a hold. */
  void onTooSoon(boolean wasPrompt) {
    loads = wasPrompt ? Math.min(loads + GROWTH, MOST_LOADS) : loads - (loads >> 3);
  }
}
