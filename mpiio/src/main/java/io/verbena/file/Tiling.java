package io.verbena.file;

import io.verbena.Datatype;
import io.verbena.Element;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Shape;
import io.verbena.Span;

/**
 * A valid view, as arithmetic on its file type's shape: no block is ever listed. A <i>position</i>
 * counts the bytes that the view shows, and an <i>offset</i> those of the file. Immutable.
 */
final class Tiling {
  /** No access reaches this offset. */
  static final long LIMIT = 1L << 62;

  final FileView view;

  /** The bytes of an item of the element type. */
  final long unit;

  /** Whether it shows some byte twice, so that offsets do not always rise with positions. */
  final boolean overlapping;

  final boolean contiguous;

  private final Shape tile;
  private final long extent;
  private final long origin;
  private final long runsInTile;

  /** The consecutive bytes from a position on. */
  record Run(long offset, long bytes) {}

  /** Throws unless the view is valid. */
  Tiling(FileView view, boolean writable) {
    Datatype type = view.representation().inFile(view.fileType());
    this.view = view;
    unit = view.elementType().size();
    tile = type.shape();
    extent = type.extent();
    origin = view.displacement() + type.shapeOrigin();
    if (view.displacement() < 0 || view.displacement() >= LIMIT) {
      throw new MpiException(
          ErrorKind.ARGUMENT, "the displacement " + view.displacement() + " is outside any file");
    }
    if (unit == 0) {
      throw new MpiException(
          ErrorKind.TYPE, "the element type " + view.elementType() + " has no data");
    }
    if (!fitsElements(type, type.size())) {
      throw invalid("is not made of whole items of " + view.elementType());
    }
    if (type.trueLowerBound() < 0 || type.trueExtent() >= LIMIT - type.trueLowerBound()) {
      throw invalid("starts at byte " + type.trueLowerBound() + " and covers " + type.trueExtent());
    }
    Order order = Order.of(tile);
    if (tile.size() > 0 && (!order.rising() || extent < Math.max(1, order.lastStart()))) {
      throw invalid(
          order.rising()
              ? "has extent " + extent + ", so each copy starts before the last block of the former"
              : "has a block that starts before the one in front of it");
    }
    overlapping = tile.size() > 0 && (order.overlapping() || extent < order.end());
    if (overlapping && writable) {
      throw invalid("covers some bytes twice, which only a READ_ONLY file allows");
    }
    contiguous = tile.size() > 0 && tile instanceof Shape.Run && tile.size() == extent;
    runsInTile = order.runs();
  }

  private MpiException invalid(String cause) {
    return new MpiException(ErrorKind.TYPE, "the file type " + view.fileType() + " " + cause);
  }

  private boolean fitsElements(Datatype type, long bytes) {
    Datatype element = view.elementType();
    int untyped = Element.BYTE.mask();
    return bytes % unit == 0
        && (bytes == 0
            || element.elementMask() == untyped
            || type.elementMask() == untyped
            || type.fingerprint(bytes) == element.fingerprint(bytes));
  }

  boolean isEmpty() {
    return tile.size() == 0;
  }

  /** How many items of the element type the span holds. Throws if it holds anything else. */
  long itemsIn(Span span) {
    if (!fitsElements(span.datatype(), span.bytes())) {
      throw new MpiException(
          ErrorKind.TYPE,
          span + " are not whole items of the view's element type, " + view.elementType());
    }
    return span.bytes() / unit;
  }

  /** The position of an item. Throws unless a file could hold so many bytes from there on. */
  long positionOf(long item, long bytes) {
    if (item < 0) {
      throw new MpiException(ErrorKind.ARGUMENT, "the offset is negative: " + item);
    }
    if (item > (LIMIT - bytes) / unit || !isWithinLimit(item * unit + Math.max(0, bytes - 1))) {
      throw new MpiException(
          ErrorKind.ARGUMENT,
          "%d bytes at offset %d lie beyond the largest file, of 2^62 bytes"
              .formatted(bytes, item));
    }
    return item * unit;
  }

  private boolean isWithinLimit(long position) {
    if (contiguous || isEmpty()) {
      return position < LIMIT - origin;
    }
    return position / tile.size() <= (LIMIT - origin) / extent && offsetOf(position) < LIMIT;
  }

  long offsetOf(long position) {
    return contiguous || isEmpty() ? origin + position : runAt(position).offset;
  }

  /** An offset past all bytes of that stretch, which is not empty. */
  long endOf(long from, long to) {
    return overlapping ? LIMIT : offsetOf(to - 1) + 1;
  }

  Run runAt(long position) {
    if (contiguous) {
      return new Run(origin + position, Long.MAX_VALUE);
    }
    Shape shape = tile;
    long offset = origin;
    long stride = extent;
    long rest = position;
    while (true) {
      offset += rest / shape.size() * stride;
      rest %= shape.size();
      switch (shape) {
        case Shape.Run run -> {
          return new Run(offset + rest, run.size() - rest);
        }
        case Shape.Loop loop -> {
          stride = loop.stride();
          shape = loop.body();
        }
        case Shape.Blocks blocks -> {
          int block = blocks.blockAt(rest);
          offset += blocks.offset(block);
          if (!(blocks instanceof Shape.Loops loops) || loops.isRun(block)) {
            return new Run(
                offset + rest - blocks.position(block), blocks.position(block + 1) - rest);
          }
          rest -= blocks.position(block);
          stride = loops.stride(block);
          shape = loops.body(block);
        }
      }
    }
  }

  /** The first position of a stretch that lies at or after an offset, or else its end. */
  long positionAt(long offset, long from, long to) {
    if (from == to) {
      return to;
    }
    long distance = Math.max(0, offset - offsetOf(from));
    long high = overlapping || distance > to - from ? to : from + distance;
    long low = contiguous ? high : from;
    while (low < high) {
      long middle = (low + high) >>> 1;
      if (offsetOf(middle) < offset) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** The first item that starts at or after the end of a file of that size. */
  long itemAtEnd(long size) {
    if (isEmpty()) {
      return 0;
    }
    long tiles = Math.ceilDiv(Math.max(0, size - origin), extent);
    return Math.ceilDiv(positionAt(size, 0, Math.multiplyExact(tiles, tile.size())), unit);
  }

  /** About how many runs so many bytes lie in. */
  long runsIn(long bytes) {
    return contiguous || bytes == 0
        ? Math.min(bytes, 1)
        : Math.ceilDiv(bytes, tile.size() / runsInTile);
  }

  /** Where a stretch lies in a window of the file that starts at an offset. */
  Pattern patternOf(long from, long to, long windowStart) {
    return PatternBuilder.of(tile, extent, origin - windowStart, from, to);
  }
}
