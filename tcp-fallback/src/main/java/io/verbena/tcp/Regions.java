package io.verbena.tcp;

import java.util.Arrays;
import java.util.BitSet;

/** The ranges that peers may put to. An address from the wire is checked against them. */
final class Regions {
  private final BitSet used = new BitSet();
  private long[] bounds = new long[16];

  /** Gives a key, which is never zero. */
  long add(long address, long bytes) {
    int key = used.nextClearBit(1);
    used.set(key);
    if (2 * key >= bounds.length) {
      bounds = Arrays.copyOf(bounds, 2 * bounds.length);
    }
    bounds[2 * key] = address;
    bounds[2 * key + 1] = address + bytes;
    return key;
  }

  void remove(long key) {
    used.clear((int) key);
  }

  boolean contains(long key, long address, int bytes) {
    return key > 0
        && key < used.length()
        && used.get((int) key)
        && address >= bounds[2 * (int) key]
        && address <= bounds[2 * (int) key + 1] - bytes;
  }
}
