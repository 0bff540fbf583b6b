package mpi;

import io.verbena.ErrorKind;
import io.verbena.MpiException;
import java.util.Arrays;

/**
 * A datatype of Verbena's over one kind of element, and which of its bounds a marker has set.
 * Verbena sets both bounds or neither, and counts bytes where MPJ Express counts elements.
 */
record Layout(Base base, io.verbena.Datatype type, boolean hasLower, boolean hasUpper) {
  static Layout of(Base base) {
    return base.isMarker()
        ? new Layout(
            base, base.element.contiguous(0).resized(0, 0), base == Base.LB, base == Base.UB)
        : new Layout(base, base.element, false, false);
  }

  private static Layout of(Datatype old) {
    return Datatype.required(old).layout;
  }

  private Layout with(io.verbena.Datatype derived, boolean isEmpty) {
    if (Math.max(derived.size(), Math.abs(derived.extent())) / unit() > Integer.MAX_VALUE) {
      throw new MpiException(ErrorKind.TYPE, derived + " has more elements than an array can");
    }
    return new Layout(base, derived, hasLower && !isEmpty, hasUpper && !isEmpty);
  }

  long unit() {
    return base.element.size();
  }

  int elements(long bytes) {
    return (int) (bytes / unit());
  }

  static Layout contiguous(int count, Datatype old) {
    Layout item = of(old);
    return item.with(item.type.contiguous(count), count == 0);
  }

  static Layout vector(int count, int length, int stride, Datatype old, boolean inElements) {
    Layout item = of(old);
    return item.with(
        inElements
            ? item.type.byteVector(count, length, stride * item.unit())
            : item.type.vector(count, length, stride),
        count == 0 || length == 0);
  }

  static Layout indexed(int[] lengths, int[] displacements, Datatype old, boolean inElements) {
    Layout item = of(old);
    long[] counts = scaled(lengths, Errors.required(lengths, "block lengths").length, 1);
    long[] starts = scaled(displacements, counts.length, inElements ? item.unit() : 1);
    return item.with(
        inElements ? item.type.byteIndexed(counts, starts) : item.type.indexed(counts, starts),
        Arrays.stream(lengths).allMatch(length -> length == 0));
  }

  private static long[] scaled(int[] values, int blocks, long unit) {
    Errors.requireLength(Errors.required(values, "displacements").length, blocks, "displacements");
    return Arrays.stream(values, 0, blocks).mapToLong(value -> value * unit).toArray();
  }

  static Layout struct(int[] lengths, int[] displacements, Datatype[] types) {
    int blocks = Errors.required(lengths, "block lengths").length;
    Errors.requireLength(Errors.required(types, "types").length, blocks, "types");
    Layout[] items = Arrays.stream(types, 0, blocks).map(Layout::of).toArray(Layout[]::new);
    Layout model = of(commonBase(items));
    long[] starts = scaled(displacements, blocks, model.unit());
    io.verbena.Datatype[] parts =
        Arrays.stream(items)
            .map(item -> item.inUnits(model.unit()))
            .toArray(io.verbena.Datatype[]::new);
    io.verbena.Datatype joined =
        io.verbena.Datatype.struct(scaled(lengths, blocks, 1), starts, parts);

    Bound lower = new Bound();
    Bound upper = new Bound();
    for (int block = 0; block < blocks; block++) {
      Layout item = items[block];
      if (lengths[block] > 0 && (item.type.size() > 0 || item.hasLower || item.hasUpper)) {
        long first = starts[block] + parts[block].lowerBound();
        long spread = (lengths[block] - 1) * parts[block].extent();
        lower.offer(-(first + Math.min(spread, 0)), item.hasLower);
        upper.offer(first + parts[block].extent() + Math.max(spread, 0), item.hasUpper);
      }
    }
    boolean isMarked = lower.isMarked || upper.isMarked;
    return new Layout(model.base, joined, lower.isMarked, upper.isMarked)
        .with(isMarked ? joined.resized(-lower.value, upper.value + lower.value) : joined, false);
  }

  /** A type of markers alone takes the elements of the struct that it joins. */
  private io.verbena.Datatype inUnits(long unit) {
    return base.isMarker() ? type.resized(type.lowerBound() * unit, type.extent() * unit) : type;
  }

  private static Base commonBase(Layout[] items) {
    Base common = Base.UB;
    for (Layout item : items) {
      if (common.isMarker()) {
        common = item.base;
      } else if (item.base != common && !item.base.isMarker()) {
        throw new MpiException(
            ErrorKind.TYPE, "one array cannot hold both " + common + " and " + item.base);
      }
    }
    return common;
  }

  /** The greatest value offered; of the marked ones, if there are any. */
  private static final class Bound {
    long value = Long.MIN_VALUE;
    boolean isMarked;

    void offer(long offered, boolean marked) {
      if (marked != isMarked ? marked : offered > value) {
        value = offered;
        isMarked = marked;
      }
    }
  }
}
