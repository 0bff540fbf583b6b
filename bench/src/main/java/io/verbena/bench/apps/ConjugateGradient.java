package io.verbena.bench.apps;

import io.verbena.Communicator;
import io.verbena.Mpi;
import io.verbena.Op;
import java.util.Arrays;

/**
 * One implicit step of heat flow, by conjugate gradient: an exchange of halos, a product with a
 * sparse matrix in compressed rows, and two dot products. For one thread.
 *
 * <p>The right side is made from a known solution. The matrix's condition is under 17 at any size,
 * so the iterations shrink the error by ten orders of magnitude.
 */
public final class ConjugateGradient implements Application {
  private static final double DIAGONAL = 4.5;
  private static final int MOST_IN_A_ROW = 5;

  private final Strip strip;
  private final int start;
  private final int end;
  private final int[] rowStarts;
  private final int[] columns;
  private final double[] values;
  private final double[] known;
  private final double[] rightSide;
  private final double[] solution;
  private final double[] residual;
  private final double[] direction;
  private final double[] product;
  private final Strip.Halo halo;
  private int entries;

  /** One vector takes about so many bytes, over all ranks. */
  public ConjugateGradient(Communicator world, long bytes) {
    strip = Strip.of(world, bytes);
    start = strip.start();
    end = strip.end();
    rowStarts = new int[end + 1];
    columns = new int[MOST_IN_A_ROW * (end - start)];
    values = new double[columns.length];
    known = strip.newArray();
    rightSide = strip.newArray();
    solution = strip.newArray();
    residual = strip.newArray();
    direction = strip.newArray();
    product = strip.newArray();
    halo = strip.haloOf(direction);
    assemble(strip.side());
  }

  /** The argument is one vector's bytes. */
  public static void main(String[] args) {
    Mpi.run(world -> new ConjugateGradient(world, Long.parseLong(args[0])).runWhole());
  }

  private void assemble(int side) {
    for (int at = start; at < end; at++) {
      int row = strip.rowsAbove() + at / side;
      addIf(row > 1, at - side, -1);
      addIf(at % side > 0, at - 1, -1);
      addIf(true, at, DIAGONAL);
      addIf(at % side < side - 1, at + 1, -1);
      addIf(row < side, at + side, -1);
      rowStarts[at + 1] = entries;
    }
  }

  private void addIf(boolean inside, int column, double value) {
    if (inside) {
      columns[entries] = column;
      values[entries++] = value;
    }
  }

  @Override
  public void pose(int seed) {
    long cellsAbove = (long) strip.rowsAbove() * strip.side();
    for (int at = 0; at < known.length; at++) {
      known[at] = (double) ((cellsAbove + at + seed) * 7919 % 1009) / 1009;
    }
    multiply(known, rightSide);
  }

  @Override
  public void solve() {
    Arrays.fill(solution, 0);
    System.arraycopy(rightSide, 0, residual, 0, rightSide.length);
    System.arraycopy(rightSide, 0, direction, 0, rightSide.length);
    double squares = dot(residual, residual);
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
      halo.exchange();
      multiply(direction, product);
      double length = squares / dot(direction, product);
      combine(solution, length, direction, solution);
      combine(residual, -length, product, residual);
      double before = squares;
      squares = dot(residual, residual);
      combine(residual, squares / before, direction, direction);
    }
  }

  private void multiply(double[] vector, double[] result) {
    for (int at = start; at < end; at++) {
      double sum = 0;
      for (int entry = rowStarts[at]; entry < rowStarts[at + 1]; entry++) {
        sum += values[entry] * vector[columns[entry]];
      }
      result[at] = sum;
    }
  }

  private double dot(double[] left, double[] right) {
    double sum = 0;
    for (int at = start; at < end; at++) {
      sum += left[at] * right[at];
    }
    return strip.world().allReduceDouble(sum, Op.SUM);
  }

  private void combine(double[] base, double scale, double[] scaled, double[] result) {
    for (int at = start; at < end; at++) {
      result[at] = base[at] + scale * scaled[at];
    }
  }

  @Override
  public void check() {
    for (int at = start; at < end; at++) {
      if (!(Math.abs(solution[at] - known[at]) < 1e-8)) {
        throw new IllegalStateException("wrong data in cell " + at);
      }
    }
  }

  @Override
  public void close() {
    halo.close();
  }
}
