package io.verbena.objects;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the objects that arrive alike with and without Java serialization, which is far slower. */
final class Trees {
  /** The dimensions of arrays that are looked into. */
  private static final int DEPTH = 8;

  private static final Set<Class<?>> VALUES =
      Set.of(
          String.class,
          Boolean.class,
          Byte.class,
          Character.class,
          Short.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class);

  private Trees() {}

  /** Whether it is made of strings, boxed values and arrays, of which none occurs twice. */
  static boolean isPlain(@Nullable Object value) {
    return isPlain(value, Collections.newSetFromMap(new IdentityHashMap<>(2)), DEPTH);
  }

  private static boolean isPlain(@Nullable Object value, Set<Object> arrays, int depthLeft) {
    if (value == null || !value.getClass().isArray()) {
      return value == null || VALUES.contains(value.getClass());
    }
    if (depthLeft == 0 || !arrays.add(value)) {
      return false;
    }
    if (value instanceof Object[] items) {
      for (Object item : items) {
        if (!isPlain(item, arrays, depthLeft - 1)) {
          return false;
        }
      }
    }
    return true;
  }
}
