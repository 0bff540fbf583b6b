package io.verbena;

/** How a multidimensional array lies in memory. Any thread may use it. */
public enum ArrayOrder {
  /** Row-major: the last index varies fastest. */
  C,
  /** Column-major: the first index varies fastest. */
  FORTRAN
}
