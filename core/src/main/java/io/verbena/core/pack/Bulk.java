package io.verbena.core.pack;

import io.verbena.Span;
import io.verbena.memreg.CopyMeter;
import io.verbena.spi.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * As {@link Packer}, where no address lies in a mapped file. Long runs go by {@link Memmove}, which
 * on most processors overwrites a cache line without first fetching it from the core that has read
 * it. The JIT has no such copy. Any thread may call.
 */
public final class Bulk {
  private static final long FROM = 6 << 10;

  /** It keeps a collection from waiting long. */
  private static final long STEP = 256 << 10;

  private Bulk() {}

  public static void pack(Span span, long position, long address, long bytes) {
    if (bytes >= FROM && suits(span) && isLinked(bytes)) {
      move(true, span, position, address, bytes);
    } else {
      Packer.pack(span, position, address, bytes);
    }
  }

  public static void unpack(Span span, long position, long address, long bytes) {
    if (bytes >= FROM && suits(span) && isLinked(bytes)) {
      move(false, span, position, address, bytes);
    } else {
      Packer.unpack(span, position, address, bytes);
    }
  }

  /** The two ranges are apart. */
  public static void copy(long from, long to, long bytes) {
    if (bytes >= FROM && isLinked(bytes)) {
      moveInSteps(true, null, from, to, bytes);
    } else {
      Memory.copy(from, to, bytes);
    }
  }

  /** A file may shrink, and only the JVM's own copies survive the fault. */
  public static boolean liesInFile(@Nullable Span span) {
    MemorySegment segment = span == null ? null : span.nativeSegment();
    return segment != null && segment.isMapped();
  }

  /** If not, the bytes count towards it. */
  private static boolean isLinked(long bytes) {
    if (CopyMeter.isLinked()) {
      return true;
    }
    CopyMeter.count(bytes, Bulk::link);
    return false;
  }

  private static void link() {
    try (Arena arena = Arena.ofConfined()) {
      long word = arena.allocate(Double.BYTES).address();
      Span array = Span.of(new double[1]);
      moveInSteps(true, array, 0, word, Double.BYTES);
      moveInSteps(false, array, 0, word, Double.BYTES);
      moveInSteps(true, null, word, word, Double.BYTES);
    }
  }

  private static boolean suits(Span span) {
    return span.isNative() ? span.isContiguous() && !liesInFile(span) : Packer.isPlainArray(span);
  }

  private static void move(boolean packs, Span span, long position, long address, long bytes) {
    Objects.checkFromIndexSize(position, bytes, span.bytes());
    try {
      if (span.isNative()) {
        moveInSteps(packs, null, span.shapeOrigin() + position, address, bytes);
      } else {
        moveInSteps(packs, span, position, address, bytes);
      }
    } finally {
      Reference.reachabilityFence(span);
    }
  }

  /** The data is at a position in an array's span, or else at an address. */
  private static void moveInSteps(
      boolean packs, @Nullable Span array, long at, long address, long bytes) {
    for (long done = 0; done < bytes; done += STEP) {
      MemorySegment tail = array == null ? null : array.arrayFrom(at + done);
      Memmove.copy(packs, tail, at + done, address + done, Math.min(STEP, bytes - done));
    }
  }
}
