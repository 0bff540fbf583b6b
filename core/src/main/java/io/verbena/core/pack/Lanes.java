package io.verbena.core.pack;

/**
 * Arithmetic on all the bytes or shorts in an int at once. It has no branches once the width is a
 * constant, so the JIT can vectorise it. It prefers exclusive or, for which the JIT unrolls, and so
 * vectorises, larger loops.
 */
final class Lanes {
  private Lanes() {}

  static int sum(int a, int b, int bits) {
    int tops = tops(bits);
    return ((a & ~tops) + (b & ~tops)) ^ ((a ^ b) & tops);
  }

  static int product(int a, int b, int bits) {
    int two = product(a, b, bits, 0) ^ product(a, b, bits, bits);
    return bits == Short.SIZE ? two : two ^ product(a, b, bits, 16) ^ product(a, b, bits, 24);
  }

  private static int product(int a, int b, int bits, int shift) {
    int lane = ((1 << bits) - 1) << shift;
    return ((a >>> shift) * (b & lane)) & lane;
  }

  /** What, by exclusive or, turns {@code a} into the minimum and {@code b} into the maximum. */
  static int swap(int a, int b, int bits, boolean signed) {
    int tops = tops(bits);
    int differing = a ^ b;
    int restIsAtLeast = (a | tops) - (b & ~tops);
    int atLeast = ((differing & (signed ? b : a)) | (~differing & restIsAtLeast)) & tops;
    return differing & (atLeast | (atLeast - (atLeast >>> (bits - 1))));
  }

  /** One in each lane that is not zero. */
  static int truth(int a, int bits) {
    int tops = tops(bits);
    return ((((a ^ (a & tops)) + ~tops) | a) & tops) >>> (bits - 1);
  }

  /** The highest bit of each lane. */
  private static int tops(int bits) {
    return bits == Byte.SIZE ? 0x80808080 : 0x80008000;
  }
}
