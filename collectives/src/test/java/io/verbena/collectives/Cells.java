package io.verbena.collectives;

/**
 * The values of a simulation. The high half of one is what it means, and the low half stands for
 * its bits, which depend on the order and grouping of operands. Zero is memory that nobody wrote.
 */
final class Cells {
  private Cells() {}

  static long of(int rank, int index) {
    return mix(((long) rank << 32) + index + 1) | 1 | 1L << 48;
  }

  /** Adds, or composes two maps x -> ax + b, which is associative and does not commute. */
  static long combine(long lower, long higher, boolean commutative) {
    int first = meaning(lower);
    int second = meaning(higher);
    int factor = second >>> 16;
    int composed = ((first >>> 16) * factor) << 16 | ((first * factor + second) & 0xffff);
    return (long) (commutative ? first + second : composed) << 32
        | mix(mix(lower) + higher) >>> 32
        | 1;
  }

  static int meaning(long cell) {
    return (int) (cell >>> 32);
  }

  static long mix(long value) {
    long mixed = value * 0x9e3779b97f4a7c15L;
    return (mixed ^ (mixed >>> 29)) * 0xbf58476d1ce4e5b9L;
  }
}
