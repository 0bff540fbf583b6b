package io.verbena.verbs;

/**
 * The word before each message of a link. A message is a frame, or a note between the two ends.
 *
 * <pre>
 * | check (16) | credit (16) | sequence (16) | is a note (1) | length (15) |
 * </pre>
 *
 * The sequence number orders messages across the ring and the shared receive queue. The credit says
 * how far the sender has read its own ring. Only a {@link Ring} uses the check.
 */
final class Header {
  static final int BYTES = Long.BYTES;
  static final int CHECK_SHIFT = 48;
  static final int NOTE = 1 << 15;

  private Header() {}

  static long of(int length, char sequence, char credit) {
    return (long) credit << 32 | (long) sequence << 16 | length;
  }

  static int length(long header) {
    return (int) header & (NOTE - 1);
  }

  /** With its header, in whole words. */
  static int messageBytes(int length) {
    return (BYTES + length + Long.BYTES - 1) & -Long.BYTES;
  }

  static boolean isNote(long header) {
    return (header & NOTE) != 0;
  }

  static char sequence(long header) {
    return (char) (header >>> 16);
  }

  static char credit(long header) {
    return (char) (header >>> 32);
  }
}
