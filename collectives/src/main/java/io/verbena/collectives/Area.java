package io.verbena.collectives;

/**
 * Where a rank keeps data during a collective. Each is a row of parts, numbered from zero. What a
 * part is, {@link Kind} says.
 */
public enum Area {
  /** The program's input. It is never written. */
  DATA,
  /** The program's output. In place, it is the same memory as {@link #DATA}. */
  RESULT,
  /**
   * Scratch. In a reduction of a vector, unless it is in place, its first {@link Plan#parts} may be
   * the same memory as {@link #RESULT}; a copy between the two then costs nothing.
   */
  WORK,
  /** More scratch. */
  SPARE
}
