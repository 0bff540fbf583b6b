package io.verbena;

/** How alike two groups or communicators are. Any thread may use them. */
public enum Similarity {
  /** The same communicator; or groups with the same members in the same order. */
  IDENTICAL,
  /** Two communicators whose groups are identical. */
  CONGRUENT,
  /** The same members in another order. */
  SIMILAR,
  UNEQUAL
}
