package io.verbena.bench;

/** The sets of benchmarks that the speed targets judge apart. Immutable. */
public enum Family {
  MESSAGES("rows"),
  COLLECTIVES("collective rows"),
  ONE_SIDED("one-sided rows"),
  FILES("file rows");

  private final String rows;

  Family(String rows) {
    this.rows = rows;
  }

  /** What a summary calls its rows. */
  public String rows() {
    return rows;
  }
}
