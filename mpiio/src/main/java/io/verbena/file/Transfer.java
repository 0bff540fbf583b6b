package io.verbena.file;

/**
 * One rank's checked access: its data, and the stretch of its view from one position to another.
 */
record Transfer(boolean writes, Data data, Tiling tiling, long from, long to) {
  long bytes() {
    return to - from;
  }

  long firstOffset() {
    return tiling.offsetOf(from);
  }

  long endOffset() {
    return tiling.endOf(from, to);
  }

  /** The first position that lies at or after an offset, or else the last one's successor. */
  long positionAt(long offset) {
    return tiling.positionAt(offset, from, to);
  }

  /** The part that lies in a file of that size. */
  Transfer within(long size) {
    return new Transfer(writes, data, tiling, from, positionAt(size));
  }
}
