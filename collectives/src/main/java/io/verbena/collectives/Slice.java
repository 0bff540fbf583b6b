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
}
