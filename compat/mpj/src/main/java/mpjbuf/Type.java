package mpjbuf;

/** What a section of a buffer, or a message, holds. Any thread may use it. */
public enum Type {
  BYTE,
  CHAR,
  SHORT,
  BOOLEAN,
  INT,
  LONG,
  FLOAT,
  DOUBLE,
  OBJECT,
  BYTE_DYNAMIC,
  CHAR_DYNAMIC,
  SHORT_DYNAMIC,
  BOOLEAN_DYNAMIC,
  INT_DYNAMIC,
  LONG_DYNAMIC,
  FLOAT_DYNAMIC,
  DOUBLE_DYNAMIC,
  UNDEFINED;

  @SuppressWarnings("EnumOrdinal") // The order is that of the original's codes.
  public int getCode() {
    return ordinal();
  }

  /** {@link #UNDEFINED} for an unknown code. */
  public static Type getType(int code) {
    return code >= 0 && code < values().length ? values()[code] : UNDEFINED;
  }
}
