package io.verbena.core.pack;

import static io.verbena.spi.Memory.ALL;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.verbena.Shape;
import io.verbena.Span;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.Objects;

/**
 * Copies any range of a span's packed bytes to or from native memory, without allocating.
 *
 * <p>Any thread may call, also for a confined segment: native memory is reached by address alone,
 * so the caller keeps both sides mapped, keeps them apart, and unpacks only into writable spans.
 * Two threads must not unpack parts of one array element at the same time.
 */
public final class Packer {
  private Packer() {}

  /** Copies {@code bytes} packed bytes of a span, from {@code position} on, to an address. */
  public static void pack(Span span, long position, long address, long bytes) {
    Objects.checkFromIndexSize(position, bytes, span.bytes());
    long offset = span.shapeOrigin() + position;
    try {
      if (span.isNative()
          && span.isContiguous()
          && bytes >= Long.BYTES
          && bytes <= 2 * Long.BYTES) {
        // Written out, since the JIT may not inline a helper that was rare when it compiled this.
        long last = bytes - Long.BYTES;
        ALL.set(JAVA_LONG_UNALIGNED, address, ALL.get(JAVA_LONG_UNALIGNED, offset));
        ALL.set(JAVA_LONG_UNALIGNED, address + last, ALL.get(JAVA_LONG_UNALIGNED, offset + last));
      } else {
        Object storage = storage(span);
        copy(Movers.Pack.of(storage), storage, span, position, address, bytes);
      }
    } finally {
      Reference.reachabilityFence(span);
    }
  }

  /** Copies from an address to {@code bytes} packed bytes of a span, from {@code position} on. */
  public static void unpack(Span span, long position, long address, long bytes) {
    Objects.checkFromIndexSize(position, bytes, span.bytes());
    long offset = span.shapeOrigin() + position;
    try {
      if (span.isNative()
          && span.isContiguous()
          && bytes >= Long.BYTES
          && bytes <= 2 * Long.BYTES) {
        long last = bytes - Long.BYTES;
        ALL.set(JAVA_LONG_UNALIGNED, offset, ALL.get(JAVA_LONG_UNALIGNED, address));
        ALL.set(JAVA_LONG_UNALIGNED, offset + last, ALL.get(JAVA_LONG_UNALIGNED, address + last));
      } else {
        Object storage = storage(span);
        copy(Movers.Unpack.of(storage), storage, span, position, address, bytes);
      }
    } finally {
      Reference.reachabilityFence(span);
    }
  }

  /** As {@link #pack}, from native memory of that shape, whose first packed byte is at origin. */
  public static void gather(Shape shape, long origin, long position, long address, long bytes) {
    Movers.Pack.of(Raw.MEMORY).range(Raw.MEMORY, shape, origin, position, address, bytes);
  }

  /** The reverse of {@link #gather}. */
  public static void scatter(Shape shape, long origin, long position, long address, long bytes) {
    Movers.Unpack.of(Raw.MEMORY).range(Raw.MEMORY, shape, origin, position, address, bytes);
  }

  /** Whether its packed bytes lie in an array just as they are. Any byte may stand for true. */
  public static boolean isPlainArray(Span span) {
    Object storage = span.storage();
    return span.isContiguous()
        && !(storage instanceof MemorySegment)
        && !(storage instanceof boolean[]);
  }

  /** Copies whole elements between two plain arrays of one kind. Otherwise it gives false. */
  @SuppressWarnings("SuspiciousSystemArraycopy")
  public static boolean copyArrays(
      Span from, long fromPosition, Span to, long toPosition, long bytes) {
    Object source = from.storage();
    Object target = to.storage();
    if (!from.isContiguous()
        || !to.isContiguous()
        || source.getClass() != target.getClass()
        || source instanceof MemorySegment) {
      return false;
    }
    int shift =
        source instanceof double[] || source instanceof long[]
            ? 3
            : source instanceof float[] || source instanceof int[]
                ? 2
                : source instanceof char[] || source instanceof short[] ? 1 : 0;
    long read = from.shapeOrigin() + fromPosition;
    long written = to.shapeOrigin() + toPosition;
    if (((read | written | bytes) & ((1L << shift) - 1)) != 0) {
      return false;
    }
    System.arraycopy(
        source, (int) (read >> shift), target, (int) (written >> shift), (int) (bytes >> shift));
    return true;
  }

  private static void copy(
      Mover mover, Object storage, Span span, long position, long address, long bytes) {
    Shape shape = span.shape();
    if (shape == null) {
      mover.run(storage, span.shapeOrigin() + position, address, bytes);
    } else {
      mover.range(storage, shape, span.shapeOrigin(), position, address, bytes);
    }
  }

  private static Object storage(Span span) {
    return span.isNative() ? Raw.MEMORY : span.storage();
  }
}
