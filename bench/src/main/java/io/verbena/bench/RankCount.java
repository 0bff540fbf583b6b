package io.verbena.bench;

/** The sizes of job that a benchmark can run in. */
enum RankCount {
  ANY("at least 1 rank", 1, Integer.MAX_VALUE, 1),
  PAIR("exactly 2 ranks", 2, 2, 1),
  PAIRS("an even number of ranks", 2, Integer.MAX_VALUE, 2),
  SEVERAL("at least 2 ranks", 2, Integer.MAX_VALUE, 1),
  /** For what takes time by the square of the ranks. */
  FEW("2 to 256 ranks (-N 1 gives each host one)", 2, 256, 1);

  private final String demand;
  private final int least;
  private final int most;
  private final int multiple;

  RankCount(String demand, int least, int most, int multiple) {
    this.demand = demand;
    this.least = least;
    this.most = most;
    this.multiple = multiple;
  }

  boolean allows(int ranks) {
    return ranks >= least && ranks <= most && ranks % multiple == 0;
  }

  @Override
  public String toString() {
    return demand;
  }
}
