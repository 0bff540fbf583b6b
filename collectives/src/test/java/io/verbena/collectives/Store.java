package io.verbena.collectives;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/**
 * One area of a simulated rank.
 *
 * @param starts where each part begins, and the last ends. Further parts repeat these.
 */
@SuppressWarnings({"ArrayRecordComponent", "ReferenceEquality"})
record Store(long[] cells, int base, int[] starts, int parts) {
  record Range(long[] cells, int from, int length) {
    boolean overlaps(Range other) {
      return cells == other.cells
          && Math.max(from, other.from) < Math.min(from + length, other.from + other.length);
    }

    boolean isSame(Range other) {
      return cells == other.cells && from == other.from && length == other.length;
    }

    Range copy() {
      return new Range(Arrays.copyOfRange(cells, from, from + length), 0, length);
    }
  }

  static int[] starts(int parts, IntUnaryOperator length) {
    int[] starts = new int[parts + 1];
    for (int part = 0; part < parts; part++) {
      starts[part + 1] = starts[part] + length.applyAsInt(part);
    }
    return starts;
  }

  static Store of(int[] starts) {
    return new Store(new long[starts[starts.length - 1]], 0, starts, starts.length - 1);
  }

  Store scratch(int count) {
    return new Store(new long[offset(count)], 0, starts, count);
  }

  /** The same parts in other memory. */
  Store at(long[] memory, int start) {
    return new Store(memory, start, starts, parts);
  }

  int offset(int part) {
    int period = starts.length - 1;
    return part <= period ? starts[part] : part / period * starts[period] + starts[part % period];
  }

  Range range(int first, int end) {
    Simulator.require(0 <= first && first < end && end <= parts, "a slice is outside its area");
    return new Range(cells, base + offset(first), offset(end) - offset(first));
  }
}
