package io.verbena.compat.mpj;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Map;
import java.util.Objects;

/** Copies between an array of any primitive and memory. Any thread may call. */
public final class Primitives {
  private static final Map<Class<?>, ValueLayout> LAYOUTS =
      Map.of(
          byte[].class, JAVA_BYTE,
          boolean[].class, ValueLayout.JAVA_BOOLEAN,
          char[].class, ValueLayout.JAVA_CHAR_UNALIGNED,
          short[].class, ValueLayout.JAVA_SHORT_UNALIGNED,
          int[].class, ValueLayout.JAVA_INT_UNALIGNED,
          long[].class, ValueLayout.JAVA_LONG_UNALIGNED,
          float[].class, ValueLayout.JAVA_FLOAT_UNALIGNED,
          double[].class, ValueLayout.JAVA_DOUBLE_UNALIGNED);

  private Primitives() {}

  private static ValueLayout layoutOf(Object array) {
    return Objects.requireNonNull(LAYOUTS.get(array.getClass()));
  }

  public static long bytes(Object array, int count) {
    return count * layoutOf(array).byteSize();
  }

  public static void read(MemorySegment from, long position, Object array, int offset, int count) {
    if (array instanceof boolean[] flags) {
      for (int index = 0; index < count; index++) {
        flags[offset + index] = from.get(JAVA_BYTE, position + index) != 0;
      }
    } else {
      MemorySegment.copy(from, layoutOf(array), position, array, offset, count);
    }
  }

  public static void write(Object array, int offset, int count, MemorySegment to, long position) {
    if (array instanceof boolean[] flags) {
      for (int index = 0; index < count; index++) {
        to.set(ValueLayout.JAVA_BOOLEAN, position + index, flags[offset + index]);
      }
    } else {
      MemorySegment.copy(array, offset, to, layoutOf(array), position, count);
    }
  }
}
