package io.verbena.collectives;

import java.util.List;

/** Where one rank keeps the blocks that belong to the ranks of a team, in their order. */
interface Row {
  /** For messages that only signal. */
  Row EMPTY = (_, _) -> Slice.NONE;

  Slice blocks(int first, int end);

  /** The block of each rank is the part with its number. */
  static Row of(Area area) {
    return (first, end) -> Slice.of(area, first, end);
  }

  default Slice block(int rank) {
    return blocks(rank, rank + 1);
  }

  /** So many blocks of a circle: two slices if they pass its end. */
  default List<Slice> around(int start, int count, int size) {
    int first = start % size;
    return first + count <= size
        ? List.of(blocks(first, first + count))
        : List.of(blocks(first, size), blocks(0, first + count - size));
  }
}
