// Heat in a square plate, by Jacobi iteration on a 2-D grid of ranks.
//
//     bin/verbena run -n 4 examples/Jacobi.java [SIZE [ITERATIONS]]
//
// Each rank owns a tile of the plate, inside a halo one cell wide. In each iteration the ranks copy
// their edges into their neighbours' halos, and every cell becomes the mean of the four around it.

import static io.verbena.Communicator.NULL_RANK;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Mpi;
import io.verbena.Op;
import io.verbena.PersistentRequest;
import io.verbena.Request;
import io.verbena.Span;

static final int TAG = 0;

void main(String[] args) {
  Mpi.run(
      world -> {
        require(args.length <= 2, "expected at most two arguments, SIZE and ITERATIONS");
        int size = args.length > 0 ? number("SIZE", args[0], 40_000) : 500;
        int iterations = args.length > 1 ? number("ITERATIONS", args[1], 999_999_999) : 1000;
        solve(world, size, iterations);
      });
}

void solve(Communicator world, int size, int iterations) {
  Grid grid = Grid.of(world.size());
  require(size >= grid.rows, "SIZE must be at least " + grid.rows + " to give every rank a cell");
  Range rows = Range.share(size, grid.rows, grid.row(world.rank()));
  Range columns = Range.share(size, grid.columns, grid.column(world.rank()));

  // Each iteration reads one tile and writes the other. A persistent request is bound to its
  // buffer, so each tile has its own exchange, set up once and started many times.
  Tile[] tiles = {new Tile(rows, columns), new Tile(rows, columns)};
  PersistentRequest[][] exchanges = {
    haloExchange(world, grid, tiles[0]), haloExchange(world, grid, tiles[1])
  };

  world.barrier();
  long start = System.nanoTime();
  double residual = 0;
  for (int step = 0; step < iterations; step++) {
    PersistentRequest.startAll(exchanges[step % 2]);
    Request.waitAll(exchanges[step % 2]);
    double squares = tiles[step % 2].relaxInto(tiles[1 - step % 2]);
    residual = Math.sqrt(world.allReduceDouble(squares, Op.SUM));
  }
  double seconds = (System.nanoTime() - start) / 1e9;

  checkAgainstSerialRun(world, grid, tiles[iterations % 2], residual, size, iterations);
  if (world.rank() == 0) {
    System.out.printf(
        "%d x %d cells on %d x %d ranks: %d iterations in %.3f s, residual %.6e%n",
        size, size, grid.rows, grid.columns, iterations, seconds, residual);
    IO.println("every cell matches the serial run");
  }
}

/** Requests that send a tile's four edges and receive its four halos. */
PersistentRequest[] haloExchange(Communicator world, Grid grid, Tile tile) {
  // At the rim of the plate a neighbour is NULL_RANK, so nothing moves and the halo stays as it is.
  int up = grid.neighbour(world.rank(), -1, 0);
  int down = grid.neighbour(world.rank(), 1, 0);
  int left = grid.neighbour(world.rank(), 0, -1);
  int right = grid.neighbour(world.rank(), 0, 1);
  var persistent = world.persistent();
  return new PersistentRequest[] {
    persistent.receive(tile.row(0), up, TAG),
    persistent.receive(tile.row(tile.height + 1), down, TAG),
    persistent.receive(tile.column(0), left, TAG),
    persistent.receive(tile.column(tile.width + 1), right, TAG),
    persistent.send(tile.row(1), up, TAG),
    persistent.send(tile.row(tile.height), down, TAG),
    persistent.send(tile.column(1), left, TAG),
    persistent.send(tile.column(tile.width), right, TAG)
  };
}

/** Rank 0 collects the plate and solves it again alone. An exception here fails the whole job. */
void checkAgainstSerialRun(
    Communicator world, Grid grid, Tile mine, double residual, int size, int iterations) {
  Request sent = world.async().send(mine.block(1, 1, mine.height, mine.width), 0, TAG);
  if (world.rank() == 0) {
    Range all = new Range(0, size);
    Tile plate = new Tile(all, all);
    for (int rank = 0; rank < world.size(); rank++) {
      Range rows = Range.share(size, grid.rows, grid.row(rank));
      Range columns = Range.share(size, grid.columns, grid.column(rank));
      Span place = plate.block(1 + rows.start, 1 + columns.start, rows.length, columns.length);
      world.receive(place, rank, TAG);
    }

    Tile[] serial = {new Tile(all, all), new Tile(all, all)};
    double expected = 0;
    for (int step = 0; step < iterations; step++) {
      expected = Math.sqrt(serial[step % 2].relaxInto(serial[1 - step % 2]));
    }
    if (!Arrays.equals(plate.cells, serial[iterations % 2].cells)) {
      throw new IllegalStateException("the plate differs from the serial run's");
    }
    // The cells agree to the bit, but the residual's terms were added in another order.
    if (!(Math.abs(residual - expected) <= 1e-9 * expected)) {
      throw new IllegalStateException("the residual is " + residual + ", not " + expected);
    }
  }
  sent.await();
}

/** The ranks, laid out row by row in a rectangle as near to a square as their number allows. */
record Grid(int rows, int columns) {
  static Grid of(int ranks) {
    int columns = (int) Math.sqrt(ranks);
    while (ranks % columns != 0) {
      columns--;
    }
    return new Grid(ranks / columns, columns);
  }

  int row(int rank) {
    return rank / columns;
  }

  int column(int rank) {
    return rank % columns;
  }

  int neighbour(int rank, int down, int right) {
    int row = row(rank) + down;
    int column = column(rank) + right;
    boolean inside = row >= 0 && row < rows && column >= 0 && column < columns;
    return inside ? row * columns + column : NULL_RANK;
  }
}

/** Some consecutive rows, or columns, of the plate. */
record Range(int start, int length) {
  /** One of several parts, whose lengths differ by one at most. */
  static Range share(int size, int parts, int part) {
    int start = size * part / parts;
    return new Range(start, size * (part + 1) / parts - start);
  }
}

/** A piece of the plate, row by row in one array. Its own cells count from 1; 0 is the halo. */
static final class Tile {
  final int height;
  final int width;
  final int stride;
  final double[] cells;

  Tile(Range rows, Range columns) {
    height = rows.length;
    width = columns.length;
    stride = width + 2;
    cells = new double[(height + 2) * stride];
    // Warm and cool patches to start with. The rim of the plate keeps these values for good.
    for (int index = 0; index < cells.length; index++) {
      int y = rows.start + index / stride;
      int x = columns.start + index % stride;
      cells[index] = 50 + 50 * StrictMath.sin(x / 20.0) * StrictMath.cos(y / 30.0);
    }
  }

  Span row(int row) {
    return Span.of(cells, row * stride + 1, width);
  }

  Span column(int column) {
    return block(1, column, height, 1);
  }

  /** A rectangle is not contiguous, so a strided type describes it where it lies. */
  Span block(int row, int column, int rows, int columns) {
    return Span.of(cells, row * stride + column, Datatype.DOUBLE.vector(rows, columns, stride), 1);
  }

  /** Does one iteration, and gives the sum of the squares of the changes. */
  double relaxInto(Tile next) {
    double squares = 0;
    for (int row = 1; row <= height; row++) {
      for (int at = row * stride + 1; at <= row * stride + width; at++) {
        double mean = (cells[at - stride] + cells[at + stride] + cells[at - 1] + cells[at + 1]) / 4;
        squares += (mean - cells[at]) * (mean - cells[at]);
        next.cells[at] = mean;
      }
    }
    return squares;
  }
}

int number(String name, String text, int most) {
  int value = text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
  require(value >= 1 && value <= most, name + " is '" + text + "', but must be from 1 to " + most);
  return value;
}

void require(boolean condition, String problem) {
  if (!condition) {
    throw new IllegalArgumentException(problem);
  }
}
