// Solves Poisson's equation on a square by conjugate gradients.
//
//     bin/verbena run -n 4 examples/ConjugateGradient.java
//
// The ranks stand in a line, and each owns a band of the square's rows. The matrix is never stored:
// it takes a cell to four times its value, less the four cells around it. So a product needs one
// row from each neighbour, and each dot product is a sum over all ranks.

import io.verbena.Blocks;
import io.verbena.Cartesian;
import io.verbena.Communicator;
import io.verbena.Mpi;
import io.verbena.Op;
import io.verbena.Span;

static final int SIZE = 128;
static final int MOST_ITERATIONS = 2000;
static final double TOLERANCE = 1e-11;

void main() {
  Mpi.run(
      world -> {
        if (world.size() > SIZE) {
          throw new IllegalArgumentException("each rank needs one of the " + SIZE + " rows");
        }
        try (Communicator line =
            Objects.requireNonNull(world.withTopology(Cartesian.of(world.size())))) {
          solveAndCheck(line);
        }
      });
}

void solveAndCheck(Communicator line) {
  int firstRow = SIZE * line.rank() / line.size();
  int rows = SIZE * (line.rank() + 1) / line.size() - firstRow;

  // The problem is made from a known answer, with no help from the other ranks.
  double[] wanted = new double[rows * SIZE];
  double[] known = new double[wanted.length];
  for (int cell = 0; cell < wanted.length; cell++) {
    int row = firstRow + cell / SIZE;
    int column = cell % SIZE;
    known[cell] = answer(row, column);
    wanted[cell] =
        4 * known[cell]
            - (answer(row - 1, column) + answer(row + 1, column))
            - (answer(row, column - 1) + answer(row, column + 1));
  }

  double[] solution = new double[wanted.length];
  int iterations = solve(line, wanted, solution);

  double ownError =
      IntStream.range(0, known.length)
          .mapToDouble(cell -> Math.abs(solution[cell] - known[cell]))
          .max()
          .orElseThrow();
  double error = line.allReduceDouble(ownError, Op.MAX);
  if (!(ownError < 1e-6)) {
    throw new IllegalStateException("the solution is off by " + ownError);
  }
  if (line.rank() == 0) {
    System.out.printf("solved in %d iterations, to within %.1e%n", iterations, error);
  }
}

/** It is zero outside the square. */
double answer(int row, int column) {
  boolean inside = Math.min(row, column) >= 0 && Math.max(row, column) < SIZE;
  return inside ? Math.sin(0.1 * row) + Math.cos(0.03 * row * column) : 0;
}

/** Improves a solution that starts as zero, and gives the number of iterations. */
int solve(Communicator line, double[] wanted, double[] solution) {
  double[] residual = wanted.clone();
  double[] direction = wanted.clone();
  double[] product = new double[wanted.length];
  double squares = dot(line, residual, residual);
  double enough = squares * TOLERANCE * TOLERANCE;
  int iterations = 0;

  // Every rank gets the same bits from a sum, so all leave this loop together.
  for (; squares > enough && iterations < MOST_ITERATIONS; iterations++) {
    multiply(line, direction, product);
    double step = squares / dot(line, direction, product);
    for (int cell = 0; cell < wanted.length; cell++) {
      solution[cell] += step * direction[cell];
      residual[cell] -= step * product[cell];
    }
    double before = squares;
    squares = dot(line, residual, residual);
    for (int cell = 0; cell < wanted.length; cell++) {
      direction[cell] = residual[cell] + squares / before * direction[cell];
    }
  }
  return iterations;
}

double dot(Communicator line, double[] left, double[] right) {
  double sum = 0;
  for (int cell = 0; cell < left.length; cell++) {
    sum += left[cell] * right[cell];
  }
  return line.allReduceDouble(sum, Op.SUM);
}

void multiply(Communicator line, double[] band, double[] product) {
  // The first row goes to the rank before and the last to the rank after, and theirs come back in
  // that order. At the ends of the line nothing comes, and the zeros stay.
  int lastRow = band.length - SIZE;
  double[] halo = new double[2 * SIZE];
  line.neighbourAllToAllv(
      Blocks.of(Span.of(band), new int[] {SIZE, SIZE}, new int[] {0, lastRow}),
      Blocks.even(Span.of(halo), 2));

  for (int cell = 0; cell < band.length; cell++) {
    int column = cell % SIZE;
    double above = cell < SIZE ? halo[column] : band[cell - SIZE];
    double below = cell >= lastRow ? halo[SIZE + column] : band[cell + SIZE];
    double left = column > 0 ? band[cell - 1] : 0;
    double right = column < SIZE - 1 ? band[cell + 1] : 0;
    product[cell] = 4 * band[cell] - (above + below) - (left + right);
  }
}
