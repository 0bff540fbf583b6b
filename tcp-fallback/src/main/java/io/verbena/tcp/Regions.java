package io.verbena.tcp;

import java.util.Arrays;
import java.util.BitSet;

/**
 * The ranges that peers may put to, or get from. An address from the wire is checked against them.
 *
 * <pre>
 * key: | 0 | serial number (31) | is a source (1) | slot (31) |
 * </pre>
 */
final class Regions {
  private static final int WORDS = 3;
  private static final long SOURCE = 1L << 31;

  private final BitSet used = new BitSet();

  /** For each slot: its key, start and end. */
  private long[] table = new long[8 * WORDS];

  private int serial;
  private int sources;

  static boolean isSource(long key) {
    return (key & SOURCE) != 0;
  }

  private static int slotOf(long key) {
    return (int) (key & (SOURCE - 1));
  }

  /** Gives a key, which is never zero. */
  long add(long address, long bytes, boolean isSource) {
    int slot = used.nextClearBit(1);
    used.set(slot);
    if (WORDS * slot >= table.length) {
      table = Arrays.copyOf(table, 2 * table.length);
    }
    serial = (serial + 1) & Integer.MAX_VALUE;
    long key = (long) serial << Integer.SIZE | (isSource ? SOURCE : 0) | slot;
    table[WORDS * slot] = key;
    table[WORDS * slot + 1] = address;
    table[WORDS * slot + 2] = address + bytes;
    sources += isSource ? 1 : 0;
    return key;
  }

  void remove(long key) {
    used.clear(slotOf(key));
    sources -= isSource(key) ? 1 : 0;
  }

  boolean hasSources() {
    return sources > 0;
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
