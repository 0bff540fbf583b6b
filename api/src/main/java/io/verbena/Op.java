package io.verbena;

/**
 * A predefined reduction. Integers are signed, except {@code char}, and wrap around as in Java.
 * Logical operations take booleans, and integers with zero as false. Any thread may use them.
 */
public enum Op implements Reduction {
  SUM,
  PRODUCT,
  MIN,
  MAX,
  LOGICAL_AND,
  LOGICAL_OR,
  LOGICAL_XOR,
  BITWISE_AND,
  BITWISE_OR,
  BITWISE_XOR,
  /** On pairs such as {@link Datatype#DOUBLE_INT}: the least value, with its least index. */
  MIN_LOCATION,
  /** The greatest value, with its least index. */
  MAX_LOCATION,
  /** Only for a {@link Window}: the target takes the origin's value. */
  REPLACE,
  /** Only for the fetching accesses of a {@link Window}: the target keeps its value. */
  NO_OP;

  @Override
  public boolean isCommutative() {
    return this != REPLACE && this != NO_OP;
  }
}
