package io.verbena.conformance;

import io.verbena.Datatype;

/** Where elements lie in a buffer, told twice: as a datatype, and by plain arithmetic. */
enum Layout {
  CONTIGUOUS,
  /** Every second element, as one vector. */
  STRIDED,
  /** Every third element, as many items of a resized type. */
  RESIZED,
  /** Three of every five elements, so that blocks straddle the chunks of a large message. */
  BLOCKS,
  /** Last to first, by a negative stride. */
  REVERSED;

  /** No layout needs more room than this many times its count. */
  static final int MAX_SPREAD = 3;

  int position(int index, int count) {
    return switch (this) {
      case CONTIGUOUS -> index;
      case STRIDED -> 2 * index;
      case RESIZED -> 3 * index;
      case BLOCKS -> index / 3 * 5 + index % 3;
      case REVERSED -> count - 1 - index;
    };
  }

  /** The elements from the lowest to the highest, with the gaps. */
  int extent(int count) {
    return count == 0 ? 0 : Math.max(position(0, count), position(count - 1, count)) + 1;
  }

  Datatype datatype(Datatype element, int count) {
    long size = element.size();
    return switch (this) {
      case CONTIGUOUS -> element;
      case STRIDED -> element.vector(count, 1, 2);
      case RESIZED -> element.resized(0, 3 * size);
      case BLOCKS ->
          Datatype.struct(
              new long[] {1, count % 3},
              new long[] {0, count / 3 * 5L * size},
              new Datatype[] {element.vector(count / 3, 3, 5), element});
      case REVERSED ->
          element.vector(count, 1, -1).byteBlockIndexed(1, new long[] {(count - 1) * size});
    };
  }

  /** How many items of the {@link #datatype} hold so many elements. */
  int items(int count) {
    return this == CONTIGUOUS || this == RESIZED ? count : 1;
  }
}
