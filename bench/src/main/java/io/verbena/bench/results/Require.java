package io.verbena.bench.results;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The checks of the records, whose values may come from a file that somebody has edited. */
final class Require {
  private Require() {}

  static void present(@Nullable Object value, String name) {
    if (value == null) {
      throw new IllegalArgumentException(name + " is missing");
    }
  }

  static <T> List<T> list(List<T> values, String name) {
    present(values, name);
    values.forEach(value -> present(value, "an element of " + name));
    return List.copyOf(values);
  }

  /** The copy keeps the order. */
  static <T> Map<String, T> map(Map<String, T> values, String name) {
    present(values, name);
    values.forEach((key, value) -> present(value, key + " of " + name));
    return Collections.unmodifiableMap(new LinkedHashMap<>(values));
  }

  static void finite(double value, String name) {
    check(Double.isFinite(value), name, "a finite number", value);
  }

  static void notNegative(double value, String name) {
    check(value >= 0 && Double.isFinite(value), name, "zero or more", value);
  }

  static void positive(double value, String name) {
    check(value > 0 && Double.isFinite(value), name, "more than zero", value);
  }

  private static void check(boolean holds, String name, String demand, double value) {
    if (!holds) {
      throw new IllegalArgumentException(name + " must be " + demand + ", not " + value);
    }
  }
}
