package io.verbena.core;

import io.verbena.stalls.Rethrow;

/**
 * Keeps a {@code close()} or {@code finish()} that waits for other ranks from hiding an exception.
 * When one passes such a call on a single rank, the others may never make theirs, and the job would
 * hang with the exception unseen. So then the call waits only briefly. It must not throw either: in
 * a {@code finally} block, that would replace the exception.
 */
final class Unwinding {
  static final long PATIENCE_NANOS = 2_000_000_000;

  private Unwinding() {}

  /** Waits, with the lock held, and tells whether the condition was met. */
  static boolean await(Condition condition, Waiting waiting) {
    return waiting.await(condition, PATIENCE_NANOS)
        || (!Rethrow.isAhead() && waiting.await(condition, Waiting.FOREVER));
  }
}
