package io.verbena.spi;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A gibibyte of {@link Memory#ALL} as typed buffers. The JIT vectorises floating-point access to
 * these, and not to a segment. They hold no memory. Any thread may use them, by absolute index.
 */
public final class MemoryViews {
  /** How far past the address that found them they reach at least. */
  public static final int REACH = 1 << 20;

  private static final int SPAN_BITS = 30;
  private static final long OFFSET_MASK = (1L << SPAN_BITS) - Long.BYTES;

  /** Lists that only grow. If two threads add at once, one entry is lost and made again. */
  private static final @Nullable MemoryViews[] KNOWN = new MemoryViews[64];

  public final IntBuffer ints;
  public final LongBuffer longs;
  public final FloatBuffer floats;
  public final DoubleBuffer doubles;
  private final long start;
  private final @Nullable MemoryViews next;

  private MemoryViews(long start, @Nullable MemoryViews next) {
    this.start = start;
    this.next = next;
    ByteBuffer bytes =
        Memory.ALL
            .asSlice(start, (1L << SPAN_BITS) + REACH)
            .asByteBuffer()
            .order(ByteOrder.nativeOrder());
    ints = bytes.asIntBuffer();
    longs = bytes.asLongBuffer();
    floats = bytes.asFloatBuffer();
    doubles = bytes.asDoubleBuffer();
  }

  /** Views in which an element begins at this address. Only the first call allocates. */
  public static MemoryViews at(long address) {
    long start = address & ~OFFSET_MASK;
    int slot = (int) (start + (start >>> SPAN_BITS)) & (KNOWN.length - 1);
    for (MemoryViews views = KNOWN[slot]; views != null; views = views.next) {
      if (views.start == start) {
        return views;
      }
    }
    MemoryViews views = new MemoryViews(start, KNOWN[slot]);
    KNOWN[slot] = views;
    return views;
  }

  /** An address as an index in the views that it finds. */
  public static int index(long address, int elementBytes) {
    return ((int) address & (int) OFFSET_MASK) >>> Integer.numberOfTrailingZeros(elementBytes);
  }
}
