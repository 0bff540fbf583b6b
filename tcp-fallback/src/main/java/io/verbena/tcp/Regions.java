package io.verbena.tcp;

import java.util.Arrays;
import java.util.BitSet;

/**
 * The ranges that peers may put to. An address from the wire is checked against them.
 *
 * <pre>
 * key: | 0 | serial number (31) | slot (32) |
 * </pre>
 */
final class Regions {
  private static final int WORDS = 3;

  private final BitSet used = new BitSet();

  /** For each slot: its key, start and end. */
  private long[] table = new long[8 * WORDS];

  private int serial;

  private static int slotOf(long key) {
    return (int) key & Integer.MAX_VALUE;
  }

  /** Gives a key, which is never zero. */
  long add(long address, long bytes) {
    int slot = used.nextClearBit(1);
    used.set(slot);
    if (WORDS * slot >= table.length) {
      table = Arrays.copyOf(table, 2 * table.length);
    }
    serial = (serial + 1) & Integer.MAX_VALUE;
    long key = (long) serial << Integer.SIZE | slot;
    table[WORDS * slot] = key;
    table[WORDS * slot + 1] = address;
    table[WORDS * slot + 2] = address + bytes;
    return key;
  }

  void remove(long key) {
    used.clear(slotOf(key));
  }

  boolean contains(long key, long address, long bytes) {
    int slot = slotOf(key);
    return used.get(slot)
        && table[WORDS * slot] == key
        && bytes >= 0
        && address >= table[WORDS * slot + 1]
        && address <= table[WORDS * slot + 2] - bytes;
  }
}
