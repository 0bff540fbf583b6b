package io.verbena.core;

import io.verbena.spi.Link;

/**
 * Memory of a window as an origin knows it: a target's whole part, or one attachment.
 *
 * @param start the displacement of its first byte, in bytes
 * @param address where it lies in the target's process, or zero for an array
 * @param key under which the link to the target may reach it
 * @param mapped where it lies in this process, or zero
 */
record Region(long start, long bytes, int elementMask, long address, long key, long mapped) {
  /** All but the last component travel, in that order. */
  static final int WORDS = 5;

  static Region of(long[] words, Link link) {
    long mapped = words[3] == 0 ? 0 : link.map(words[4], words[3]);
    return new Region(words[0], words[1], (int) words[2], words[3], words[4], mapped);
  }

  boolean holds(long displacement) {
    return displacement >= start && displacement - start < bytes;
  }

  /** The elements that no access may name. BYTE matches all. */
  int foreignElements() {
    return elementMask == Checks.UNTYPED || elementMask == 0 ? 0 : ~(elementMask | Checks.UNTYPED);
  }
}
