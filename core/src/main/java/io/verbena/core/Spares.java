package io.verbena.core;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Objects kept for reuse, so that steady traffic allocates nothing. A burst's surplus is dropped.
 */
final class Spares<T> {
  private static final int LIMIT = 8192;

  private final ArrayDeque<T> spares = new ArrayDeque<>();

  @Nullable T take() {
    return spares.pollLast();
  }

  void give(T spare) {
    if (spares.size() < LIMIT) {
      spares.addLast(spare);
    }
  }
}
