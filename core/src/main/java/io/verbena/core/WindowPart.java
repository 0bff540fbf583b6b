package io.verbena.core;

/**
 * One rank's part of a window, as every rank knows it.
 *
 * @param unit the bytes that one step of displacement covers
 */
record WindowPart(long bytes, long unit, int elementMask, long key, long address) {
  static final int WORDS = 5;

  static WindowPart read(long[] table, int rank) {
    int at = rank * WORDS;
    return new WindowPart(
        table[at], table[at + 1], (int) table[at + 2], table[at + 3], table[at + 4]);
  }

  void write(long[] table, int rank) {
    System.arraycopy(
        new long[] {bytes, unit, elementMask, key, address}, 0, table, rank * WORDS, WORDS);
  }
}
