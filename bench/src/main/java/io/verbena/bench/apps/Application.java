package io.verbena.bench.apps;

/** One rank's part in a solver on a square grid. For one thread; every rank makes every call. */
public interface Application extends AutoCloseable {
  /** In one solution. */
  int ITERATIONS = 50;

  /** The solutions of a whole run, as a program that steps through time would make them. */
  int SOLUTIONS = 20;

  /** On a smaller grid, conjugate gradient would be exact too soon, and divide by zero. */
  long LEAST_BYTES = 16 * 16 * Double.BYTES;

  /** No array is larger than so many grids. */
  int MOST_GRIDS = 5;

  /** Sets a problem that differs from those of the neighbouring seeds. */
  void pose(int seed);

  /** Solves the problem from its start. */
  void solve();

  /** Throws {@link IllegalStateException} unless the solution is the one that a formula gives. */
  void check();

  /** Does all that the program does when it is timed from a cold start, and closes it. */
  default void runWhole() {
    try (Application _ = this) {
      pose(1);
      for (int solution = 0; solution < SOLUTIONS; solution++) {
        solve();
      }
      check();
    }
  }

  @Override
  void close();
}
