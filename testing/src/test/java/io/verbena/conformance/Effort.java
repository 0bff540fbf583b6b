package io.verbena.conformance;

import java.util.List;
import java.util.stream.IntStream;

/** Shortens the long loops of cases where all is slow: {@code -Dthinning=N} keeps one turn in N. */
final class Effort {
  static final String PROPERTY = "thinning";
  private static final int THINNING = Integer.getInteger(PROPERTY, 1);

  private Effort() {}

  static int rounds(int full) {
    return Math.ceilDiv(full, THINNING);
  }

  /** Divides a count that fills gigabytes by 8 N. What is left still passes a device's limit. */
  static int huge(int full) {
    return THINNING == 1 ? full : rounds(full / 8);
  }

  /** Every Nth item, counted from the last. */
  static <T> List<T> sample(List<T> items) {
    return IntStream.range(0, items.size())
        .filter(index -> (items.size() - 1 - index) % THINNING == 0)
        .mapToObj(items::get)
        .toList();
  }
}
