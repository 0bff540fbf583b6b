package io.verbena.core.pack;

import io.verbena.Span;
import io.verbena.spi.Memory;
import java.lang.ref.Reference;

/**
 * Reads and writes the commonest spans of eight bytes with one load or store, which {@link Packer}
 * cannot afford to look for. Any thread may call, under its rules.
 */
public final class Word {
  private Word() {}

  public static boolean isOne(Span span) {
    return span.bytes() == Long.BYTES
        && span.isContiguous()
        && (span.isNative()
            || span.storage() instanceof long[]
            || span.storage() instanceof double[]);
  }

  /** The span {@link #isOne}. */
  public static long read(Span span) {
    if (span.isNative()) {
      try {
        return Memory.getLong(span.shapeOrigin());
      } finally {
        Reference.reachabilityFence(span);
      }
    }
    int index = (int) (span.shapeOrigin() >> 3);
    return span.storage() instanceof long[] longs
        ? longs[index]
        : Double.doubleToRawLongBits(((double[]) span.storage())[index]);
  }

  public static void write(Span span, long bits) {
    int index = (int) (span.shapeOrigin() >> 3);
    if (span.isNative()) {
      try {
        Memory.putLong(span.shapeOrigin(), bits);
      } finally {
        Reference.reachabilityFence(span);
      }
    } else if (span.storage() instanceof long[] longs) {
      longs[index] = bits;
    } else {
      ((double[]) span.storage())[index] = Double.longBitsToDouble(bits);
    }
  }
}
