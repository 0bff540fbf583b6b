package io.verbena.bench.apps;

import io.verbena.Communicator;
import io.verbena.Mpi;
import io.verbena.Op;

/**
 * Heat in a plate, by Jacobi iteration: an exchange of halos, a sweep, and a sum for the residual.
 * For one thread.
 *
 * <p>The plate starts as a slope, which a sweep leaves alone, plus one arch of a sine in each
 * direction, which a sweep shrinks by a known factor. So every cell can be checked.
 */
public final class Jacobi implements Application {
  private final Strip strip;
  private final int side;
  private final double[] initial;
  private final double[][] plates;
  private final Strip.Halo[] halos;
  private final double[] archAcross;
  private double level;
  private double residual;

  /** The plate's doubles take about so many bytes, over all ranks. */
  public Jacobi(Communicator world, long bytes) {
    strip = Strip.of(world, bytes);
    side = strip.side();
    initial = strip.newArray();
    plates = new double[][] {strip.newArray(), strip.newArray()};
    halos = new Strip.Halo[] {strip.haloOf(plates[0]), strip.haloOf(plates[1])};
    archAcross = new double[side];
    for (int column = 0; column < side; column++) {
      archAcross[column] = Math.sin(Math.PI * column / (side - 1));
    }
  }

  /** The argument is the plate's bytes. */
  public static void main(String[] args) {
    Mpi.run(world -> new Jacobi(world, Long.parseLong(args[0])).runWhole());
  }

  @Override
  public void pose(int seed) {
    level = seed % 16;
    fill(initial, 1);
    // The rim keeps its values for good, in both plates.
    System.arraycopy(initial, 0, plates[1], 0, initial.length);
  }

  private void fill(double[] cells, double height) {
    for (int row = 0; row < strip.rows() + 2; row++) {
      double down = (strip.rowsAbove() + row) / (side + 1.0);
      double arch = height * Math.sin(Math.PI * down);
      for (int column = 0; column < side; column++) {
        cells[row * side + column] = level + down + arch * archAcross[column];
      }
    }
  }

  @Override
  public void solve() {
    System.arraycopy(initial, 0, plates[0], 0, initial.length);
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
      int from = iteration % 2;
      halos[from].exchange();
      double squares = 0;
      for (int row = strip.start(); row < strip.end(); row += side) {
        squares += relax(plates[from], plates[1 - from], row, side);
      }
      residual = Math.sqrt(strip.world().allReduceDouble(squares, Op.SUM));
    }
  }

  /** Gives the sum of the squares of a row's changes. */
  private static double relax(double[] old, double[] next, int row, int side) {
    double squares = 0;
    double left = old[row];
    double middle = old[row + 1];
    for (int at = row + 1; at < row + side - 1; at++) {
      double right = old[at + 1];
      double mean = (old[at - side] + old[at + side] + left + right) * 0.25;
      double change = mean - middle;
      squares += change * change;
      next[at] = mean;
      left = middle;
      middle = right;
    }
    return squares;
  }

  @Override
  public void check() {
    double factor = (Math.cos(Math.PI / (side - 1)) + Math.cos(Math.PI / (side + 1))) / 2;
    double[] expected = strip.newArray();
    fill(expected, Math.pow(factor, ITERATIONS));
    for (int at = strip.start(); at < strip.end(); at++) {
      if (!(Math.abs(plates[ITERATIONS % 2][at] - expected[at]) < 1e-11)) {
        throw new IllegalStateException("wrong data in cell " + at);
      }
    }
    double archNorm = Math.sqrt((side - 1.0) * (side + 1.0)) / 2;
    double lastChange = Math.pow(factor, ITERATIONS - 1) * (1 - factor) * archNorm;
    if (!(Math.abs(residual / lastChange - 1) < 1e-6)) {
      throw new IllegalStateException(
          "wrong data: the residual is " + residual + ", not " + lastChange);
    }
  }

  @Override
  public void close() {
    halos[0].close();
    halos[1].close();
  }
}
