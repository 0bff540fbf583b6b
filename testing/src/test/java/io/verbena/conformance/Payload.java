package io.verbena.conformance;

import static io.verbena.Datatype.BOOLEAN;

import io.verbena.Datatype;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Pseudo-random bytes that any rank can derive from a seed, at the cost of a copy. */
final class Payload {
  private static final int STARTS = 65_521;
  private static final byte[] BYTES = new byte[(8 << 20) + STARTS];
  private static final byte[] BITS = new byte[BYTES.length];

  static {
    new SplittableRandom(1).nextBytes(BYTES);
    for (int i = 0; i < BITS.length; i++) {
      BITS[i] = (byte) (BYTES[i] & 1);
    }
  }

  private Payload() {}

  /** Values of the element lie here from {@link #start} on. */
  static byte[] pool(Datatype element) {
    return element.equals(BOOLEAN) ? BITS : BYTES;
  }

  static int start(int seed) {
    return Math.floorMod(seed * 7919L, STARTS);
  }

  static byte[] bytes(int seed, int length) {
    return Arrays.copyOfRange(BYTES, start(seed), start(seed) + length);
  }

  static void expect(byte[] actual, int seed, int length) {
    int wrong = Arrays.mismatch(actual, 0, length, BYTES, start(seed), start(seed) + length);
    if (wrong >= 0) {
      throw new AssertionError(
          "message %d differs at byte %d of %d".formatted(seed, wrong, length));
    }
  }
}
