package io.verbena.conformance;

import static io.verbena.Datatype.BOOLEAN;

import io.verbena.Span;
import java.lang.foreign.MemorySegment;

/** A buffer under test. Every check also covers the guard bytes around it and in its gaps. */
final class Region {
  private final Slab slab;
  private final Layout layout;
  private final int count;
  private final int elementBytes;
  private final int length;
  private final Span span;

  /** Differs between sender and receiver, so that a gap copied from a gap shows. */
  private byte guard;

  Region(Slab slab, Layout layout, int count) {
    this.slab = slab;
    this.layout = layout;
    this.count = count;
    elementBytes = (int) slab.element.size();
    length = 2 * Slab.GUARD_BYTES + layout.extent(count) * elementBytes;
    span = slab.spans.of(layout.datatype(slab.element, count), layout.items(count));
  }

  Span span() {
    return span;
  }

  long bytes() {
    return (long) count * elementBytes;
  }

  /** Makes it a buffer to send: the seed's payload, amid guard bytes. */
  Region fill(int seed) {
    return fill(Payload.pool(slab.element), Payload.start(seed));
  }

  Region fill(byte[] packed) {
    return fill(packed, 0);
  }

  private Region fill(byte[] packed, int start) {
    guard = (byte) (slab.element.equals(BOOLEAN) ? 0 : 0x5a);
    slab.write(image(packed, start, count), length);
    return this;
  }

  /** Makes it a buffer to receive into: nothing but guard bytes. */
  Region clear() {
    guard = (byte) (slab.element.equals(BOOLEAN) ? 1 : 0xc3);
    slab.write(image(new byte[0], 0, 0), length);
    return this;
  }

  void expect(int seed) {
    expectFirst(count, seed);
  }

  void expect(byte[] packed) {
    compare(image(packed, 0, count));
  }

  /** Expects the seed's payload in so many elements, and the rest still clear. */
  void expectFirst(int elements, int seed) {
    compare(image(Payload.pool(slab.element), Payload.start(seed), elements));
  }

  void expectClear() {
    expectFirst(0, 0);
  }

  private byte[] image(byte[] packed, int start, int elements) {
    byte[] image = slab.scratch(length);
    MemorySegment.ofArray(image).asSlice(0, length).fill(guard);
    if (layout == Layout.CONTIGUOUS) {
      System.arraycopy(packed, start, image, Slab.GUARD_BYTES, elements * elementBytes);
      return image;
    }
    for (int i = 0; i < elements; i++) {
      int offset = Slab.GUARD_BYTES + layout.position(i, count) * elementBytes;
      System.arraycopy(packed, start + i * elementBytes, image, offset, elementBytes);
    }
    return image;
  }

  private void compare(byte[] image) {
    long wrong = slab.mismatch(image, length);
    if (wrong >= 0) {
      throw new AssertionError(
          "%s is wrong at byte %d, where %s belongs"
              .formatted(
                  this,
                  wrong - Slab.GUARD_BYTES,
                  image[(int) wrong] == guard ? "a guard" : "data"));
    }
  }

  @Override
  public String toString() {
    return "%d %s %s in %s"
        .formatted(count, layout, slab.element, span.storage().getClass().getSimpleName());
  }
}
