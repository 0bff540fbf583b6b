package io.verbena;

/**
 * A predefined reduction. Integers are signed, except {@code char}, and wrap around as in Java.
 * Logical operations take booleans, and integers with zero as false.
 */
public enum Op {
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
  /** Only for a {@link Window}: the target takes the origin's value. */
  REPLACE,
  /** Only for the fetching accesses of a {@link Window}: the target keeps its value. */
  NO_OP
}
