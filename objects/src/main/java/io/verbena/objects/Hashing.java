package io.verbena.objects;

import java.util.List;
import java.util.Objects;

/** Refuses the keys of a message's hash tables if building those would take quadratic time. */
final class Hashing {
  /** With how many others a key may collide, on average. */
  private static final int LIMIT = 2048;

  /** Keys within keys are hashed again for each table around them: so often, on average. */
  private static final int TURNS = 64;

  private static final long SPARE_BYTES = 1 << 24;

  private long bytesLeft;

  Hashing(long messageBytes) {
    bytesLeft = TURNS * messageBytes + SPARE_BYTES;
  }

  void check(List<Object> keys, long bytes) {
    if ((bytesLeft -= bytes) < 0) {
      throw new Refusal("its keys lie within more than " + TURNS + " levels of other keys");
    }
    if (keys.size() <= 2 * LIMIT) {
      return;
    }
    // The JDK's tables keep colliding keys of one comparable class in a tree.
    Class<?> ordered = keys.getLast() instanceof Comparable<?> key ? key.getClass() : null;
    if (ordered != null && areAll(ordered, keys)) {
      return;
    }
    int bits = Integer.SIZE - 1 - Integer.numberOfLeadingZeros(keys.size());
    int[] counts = new int[1 << bits];
    long collisions = 0;
    for (Object key : keys) {
      collisions += counts[(Objects.hashCode(key) * 0x9e3779b9) >>> (Integer.SIZE - bits)]++;
    }
    if (collisions > (long) LIMIT * keys.size()) {
      throw new Refusal(
          "the hash codes of %d keys collide %d times, and the limit is %d for each key"
              .formatted(keys.size(), collisions, LIMIT));
    }
  }

  private static boolean areAll(Class<?> type, List<Object> keys) {
    for (Object key : keys) {
      if (key != null && key.getClass() != type) {
        return false;
      }
    }
    return true;
  }
}
