package io.verbena.conformance;

import static io.verbena.Datatype.BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.verbena.Datatype;
import io.verbena.Span;
import java.lang.foreign.MemorySegment;

/** Memory of one {@link Storage} kind, in which one {@link Region} at a time is laid out. */
final class Slab {
  /** The bytes before and after a region that nothing may touch. */
  static final int GUARD_BYTES = 72;

  /** Makes a span that starts {@link #GUARD_BYTES} into the memory. */
  interface Spans {
    Span of(Datatype datatype, long count);
  }

  final Datatype element;
  final Spans spans;

  /** A {@code boolean[]} has no segment view, so then {@link #memory} is a copy of it. */
  private final boolean[] booleans;

  private final MemorySegment memory;
  private byte[] scratch = {};

  Slab(Datatype element, MemorySegment memory, Spans spans) {
    this.element = element;
    this.memory = memory;
    this.spans = spans;
    this.booleans = null;
  }

  Slab(boolean[] booleans) {
    this.element = BOOLEAN;
    this.memory = MemorySegment.ofArray(new byte[booleans.length]);
    this.spans = (datatype, count) -> Span.of(booleans, GUARD_BYTES, datatype, count);
    this.booleans = booleans;
  }

  /** A region of so many elements. Fill or clear it before use. */
  Region region(Layout layout, int count) {
    return new Region(this, layout, count);
  }

  /** An array that is reused from call to call. */
  byte[] scratch(int length) {
    if (scratch.length < length) {
      scratch = new byte[(int) Math.min(2L * length, memory.byteSize())];
    }
    return scratch;
  }

  void write(byte[] image, int length) {
    MemorySegment.copy(image, 0, memory, JAVA_BYTE, 0, length);
    for (int i = 0; booleans != null && i < length; i++) {
      booleans[i] = image[i] != 0;
    }
  }

  /** The first offset at which the memory differs from the image, or -1. */
  long mismatch(byte[] image, int length) {
    if (booleans != null) {
      byte[] copy = (byte[]) memory.heapBase().orElseThrow();
      for (int i = 0; i < length; i++) {
        copy[i] = (byte) (booleans[i] ? 1 : 0);
      }
    }
    return MemorySegment.mismatch(memory, 0, length, MemorySegment.ofArray(image), 0, length);
  }
}
