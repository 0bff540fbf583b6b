package io.verbena;

/**
 * When a send counts as complete. In every mode the buffer may then be reused. Any thread may use
 * them.
 */
public enum SendMode {
  /** At once if the message is small, and otherwise when the receiver has taken it. */
  STANDARD,
  /** Not before a receive has matched it. */
  SYNCHRONOUS,
  /** As {@link #STANDARD}; the caller promises that the receive is already posted. */
  READY,
  /** At once: the library keeps a copy, within the {@code bufferLimit} setting. */
  BUFFERED
}
