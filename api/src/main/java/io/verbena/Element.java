package io.verbena;

/** The primitives that datatypes are made of. Any thread may use them. */
public enum Element {
  /** Also the element of {@link Datatype#PACKED}. */
  BYTE(1),
  BOOLEAN(1),
  CHAR(2),
  SHORT(2),
  INT(4),
  LONG(8),
  FLOAT(4),
  DOUBLE(8);

  private final int bytes;

  Element(int bytes) {
    this.bytes = bytes;
  }

  public int bytes() {
    return bytes;
  }

  /**
   * This element's bit in a set of elements.
   *
   * @hidden
   */
  @SuppressWarnings("EnumOrdinal")
  public int mask() {
    return 1 << ordinal();
  }
}
