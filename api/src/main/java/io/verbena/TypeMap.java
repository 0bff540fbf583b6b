package io.verbena;

import static java.lang.Math.addExact;
import static java.lang.Math.multiplyExact;
import static java.lang.Math.subtractExact;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * MPI's type map in compressed form, with the three operations that make every datatype: repeat,
 * join and resize. All throw {@link ArithmeticException} on overflow.
 *
 * @param origin the displacement of the first packed byte
 * @param markers the bounds that resizing set, which replace those of the data
 */
record TypeMap(Shape shape, long origin, @Nullable Markers markers, Content content) {
  static final TypeMap EMPTY = new TypeMap(Shape.Run.EMPTY, 0, null, Content.NONE);

  record Markers(long lower, long upper) {
    /** The outermost markers of {@code count} copies, the first at a displacement. */
    Markers spread(long displacement, long count, long stride) {
      long last = multiplyExact(count - 1, stride);
      return new Markers(
          addExact(addExact(lower, displacement), Math.min(last, 0)),
          addExact(addExact(upper, displacement), Math.max(last, 0)));
    }

    Markers union(@Nullable Markers other) {
      return other == null
          ? this
          : new Markers(Math.min(lower, other.lower), Math.max(upper, other.upper));
    }
  }

  /**
   * What the data is, wherever it lies.
   *
   * @param alignment the size of the largest element
   * @param base the name of the one predefined type that all the data consists of
   */
  record Content(Signature signature, int elementMask, int alignment, @Nullable String base) {
    static final Content NONE = new Content(new Signature(Element.BYTE), 0, 1, null);
  }

  static TypeMap of(Element element) {
    int bytes = element.bytes();
    return new TypeMap(
        new Shape.Run(bytes),
        0,
        null,
        new Content(new Signature(element), element.mask(), bytes, null));
  }

  TypeMap asPredefined(String name) {
    return new TypeMap(
        shape,
        origin,
        markers,
        new Content(content.signature, content.elementMask, content.alignment, name));
  }

  /** The same data, with no rounding up of the extent. */
  TypeMap unaligned() {
    return new TypeMap(
        shape,
        origin,
        markers,
        new Content(content.signature, content.elementMask, 1, content.base));
  }

  long trueLowerBound() {
    return addExact(origin, shape.outline().low());
  }

  long trueUpperBound() {
    return addExact(origin, shape.outline().high());
  }

  long lowerBound() {
    return markers == null ? trueLowerBound() : markers.lower;
  }

  long extent() {
    if (markers != null) {
      return subtractExact(markers.upper, markers.lower);
    }
    long trueExtent = subtractExact(trueUpperBound(), trueLowerBound());
    return addExact(trueExtent, -trueExtent & (content.alignment - 1));
  }

  TypeMap contiguous(long count) {
    return repeat(count, extent());
  }

  TypeMap repeat(long count, long byteStride) {
    if (count == 0) {
      return EMPTY;
    }
    Markers spread = markers == null ? null : markers.spread(0, count, byteStride);
    return new TypeMap(shape.repeat(count, byteStride), origin, spread, content);
  }

  TypeMap resized(long lowerBound, long extent) {
    Markers bounds = new Markers(lowerBound, addExact(lowerBound, extent));
    return new TypeMap(shape, origin, bounds, content);
  }

  /** Joins blocks of consecutive items into one type map. */
  static final class Joiner {
    private final ShapeBuilder shape;
    private final List<Signature.Part> parts = new ArrayList<>();
    private @Nullable Markers markers;

    /** The content of the latest blocks, which are not yet in {@link #parts}. */
    private Content latest = Content.NONE;

    private long latestBytes;
    private int elementMask;
    private int alignment = 1;
    private @Nullable String base;

    Joiner(int blocks) {
      shape = new ShapeBuilder(blocks);
    }

    Joiner add(long displacement, long count, TypeMap item) {
      if (count == 0) {
        return this;
      }
      long extent = item.extent();
      if (item.markers != null) {
        markers = item.markers.spread(displacement, count, extent).union(markers);
      }
      if (item.shape.size() > 0) {
        shape.add(addExact(displacement, item.origin), count, extent, item.shape);
        addContent(item.content, count * item.shape.size());
      }
      return this;
    }

    private void addContent(Content content, long bytes) {
      if (elementMask == 0) {
        base = content.base;
      } else if (base != null && !base.equals(content.base)) {
        base = null;
      }
      if (latestBytes > 0 && !latest.signature.equals(content.signature)) {
        parts.add(new Signature.Part(latest.signature, latestBytes));
        latestBytes = 0;
      }
      latest = content;
      latestBytes += bytes;
      elementMask |= content.elementMask;
      alignment = Math.max(alignment, content.alignment);
    }

    TypeMap join() {
      Signature signature = latest.signature;
      if (!parts.isEmpty()) {
        parts.add(new Signature.Part(signature, latestBytes));
        signature = new Signature(parts);
      }
      Content content = new Content(signature, elementMask, alignment, base);
      return new TypeMap(shape.build(), shape.origin(), markers, content);
    }
  }
}
