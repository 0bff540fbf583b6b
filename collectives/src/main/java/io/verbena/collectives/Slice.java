package io.verbena.collectives;

/**
 * The parts of an area from {@code first} up to {@code end}. Immutable.
 *
 * @param owner {@link #OWN}, or the rank that showed these parts at the last meeting. They are
 *     numbered as that rank numbers them, and can only be read.
 */
public record Slice(Area area, int first, int end, int owner) {
  public static final int OWN = -1;
  public static final Slice NONE = new Slice(Area.DATA, 0, 0, OWN);

  public boolean isEmpty() {
    return first == end;
  }

  static Slice of(Area area, int first, int end) {
    return new Slice(area, first, end, OWN);
  }

  static Slice part(Area area, int part) {
    return of(area, part, part + 1);
  }

  /** The same parts of another area. */
  Slice in(Area other) {
    return of(other, first, end);
  }

  /** Where to receive an operand for these parts: in WORK, unless that is taken by them. */
  Slice inbox() {
    return in(area == Area.WORK ? Area.SPARE : Area.WORK);
  }

  /** One of so many equal pieces. */
  Slice piece(int index, int pieces) {
    int length = (end - first) / pieces;
    return of(area, first + index * length, first + (index + 1) * length);
  }

  Slice shownBy(int rank) {
    return new Slice(area, first, end, rank);
  }
}
