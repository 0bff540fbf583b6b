package io.verbena.verbs;

import io.verbena.spi.Memory;

/**
 * Registered memory into which one peer writes small messages, each at the start of a slot. One
 * that starts near the end runs over it, and does not wrap.
 *
 * <p>The bytes of a write may land in any order, so no byte of it can vouch for the others. Instead
 * the reader keeps the ring zeroed, and the {@link Header} holds the complement of the number of
 * one bits in the message: a Berger code. While bytes are missing, the message has too few ones or
 * the check asks for too many, so the two agree exactly when all of it is there.
 */
record Ring(long address, int remoteKey) {
  static final int SLOT = Memory.CACHE_LINE;
  static final int SLOTS = 256;

  /** Beyond this, counting and zeroing cost more than a receive completion does. */
  static final int MOST_FRAME_BYTES = 9 * SLOT - Header.BYTES;

  static final int BYTES = SLOTS * SLOT + MOST_FRAME_BYTES;

  private static final long UNCHECKED = (1L << Header.CHECK_SHIFT) - 1;

  static int slotsFor(int frameBytes) {
    return (Header.BYTES + frameBytes + SLOT - 1) / SLOT;
  }

  /**
   * Where a message lies. Positions count slots, and run on from one ring of a link to its next.
   */
  static long at(long ring, char position) {
    return ring + (position & (SLOTS - 1L)) * SLOT;
  }

  static boolean isWhole(long message, long header) {
    return (header & ~UNCHECKED) == checkOf(message, header & UNCHECKED);
  }

  /**
   * The bits to add to a header that has no check yet. The loops here run on addresses, so that the
   * JIT does not wrap their two or three turns in unrolled copies.
   */
  static long checkOf(long message, long header) {
    int ones = Long.bitCount(header);
    for (long word = lastWordOf(message, header); word != message; word -= Long.BYTES) {
      ones += Long.bitCount(Memory.getLong(word));
    }
    return (long) ~ones << Header.CHECK_SHIFT;
  }

  static void erase(long message, long header) {
    long before = message - Long.BYTES;
    for (long word = lastWordOf(message, header); word != before; word -= Long.BYTES) {
      Memory.putLong(word, 0);
    }
  }

  private static long lastWordOf(long message, long header) {
    return message + Header.messageBytes(Header.length(header)) - Long.BYTES;
  }
}
