// Advances a distributed 3-D array and saves it in one file. If the file is there, the run restarts
// from it, whatever number of ranks wrote it.
//
//     bin/verbena run -n 4 examples/Checkpoint.java field.bin
//     bin/verbena run -n 3 examples/Checkpoint.java field.bin
//
// The file is four longs (the three sizes and the step), and then the doubles in C's order.

import io.verbena.ArrayOrder;
import io.verbena.Cartesian;
import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Mpi;
import io.verbena.Span;
import io.verbena.file.FileMode;
import io.verbena.file.FileView;
import io.verbena.file.ParallelFile;

static final long[] SIZES = {50, 60, 70};
static final int STEPS_PER_RUN = 10;
static final int STEP = 3;
static final int HEADER_LONGS = 4;

void main(String[] args) {
  Path path = Path.of(args.length > 0 ? args[0] : "field.bin");
  Mpi.run(world -> simulate(world, path));
}

void simulate(Communicator world, Path path) throws IOException {
  Box box = new Box(world);
  boolean restarts = world.objects(Boolean.class).broadcast(Files.exists(path), 0);
  long first = restarts ? restore(world, path, box) : 0;
  box.check(first);

  for (int step = 0; step < STEPS_PER_RUN; step++) {
    box.advance();
  }
  long last = first + STEPS_PER_RUN;
  save(world, path, box, last);
  if (world.rank() == 0) {
    System.out.printf("steps %d to %d on %d ranks, saved in %s%n", first, last, world.size(), path);
  }
}

/** Writes beside the former checkpoint and then renames, so that a crash leaves a whole one. */
void save(Communicator world, Path path, Box box, long step) throws IOException {
  Path draft = path.resolveSibling(path.getFileName() + ".new");
  try (ParallelFile file = ParallelFile.open(world, draft, FileMode.CREATE, FileMode.WRITE_ONLY)) {
    file.resize(0);
    if (world.rank() == 0) {
      file.writeAt(0, Span.of(new long[] {SIZES[0], SIZES[1], SIZES[2], step}));
    }
    file.setView(box.view());
    file.writeAll(Span.of(box.cells));
  }
  // Once close has returned, every rank's data is on the disk.
  if (world.rank() == 0) {
    Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
  }
}

/** Fills the box, and gives the step at which it was saved. */
long restore(Communicator world, Path path, Box box) {
  try (ParallelFile file = ParallelFile.open(world, path, FileMode.READ_ONLY)) {
    long[] header = new long[HEADER_LONGS];
    file.readAtAll(0, Span.of(header));
    if (!Arrays.equals(SIZES, Arrays.copyOf(header, SIZES.length))) {
      throw new IllegalStateException(path + " holds no array of " + Arrays.toString(SIZES));
    }
    file.setView(box.view());
    if (file.readAll(Span.of(box.cells)).count(Datatype.DOUBLE) < box.cells.length) {
      throw new IllegalStateException(path + " ends too soon, at " + file.size() + " bytes");
    }
    return header[STEP];
  }
}

/** The part of the array that this rank holds. */
static final class Box {
  final long[] starts = new long[3];
  final long[] lengths = new long[3];
  final double[] cells;

  Box(Communicator world) {
    int[] grid = Cartesian.dimensionsFor(world.size(), 0, 0, 0);
    int[] place = Cartesian.of(grid).coordinates(world.rank());
    for (int axis = 0; axis < 3; axis++) {
      starts[axis] = SIZES[axis] * place[axis] / grid[axis];
      lengths[axis] = SIZES[axis] * (place[axis] + 1) / grid[axis] - starts[axis];
    }
    cells = new double[(int) (lengths[0] * lengths[1] * lengths[2])];
  }

  /** Through this view the file looks like the box alone. */
  FileView view() {
    Datatype part = Datatype.DOUBLE.subarray(SIZES, lengths, starts, ArrayOrder.C);
    return new FileView(HEADER_LONGS * Long.BYTES, Datatype.DOUBLE, part);
  }

  /** Stands for a solver: at each step a cell gains its number in the whole array. */
  void advance() {
    for (int cell = 0; cell < cells.length; cell++) {
      cells[cell] += numberOf(cell);
    }
  }

  void check(long step) {
    for (int cell = 0; cell < cells.length; cell++) {
      if (cells[cell] != (double) step * numberOf(cell)) {
        throw new IllegalStateException("cell " + numberOf(cell) + " is wrong at step " + step);
      }
    }
  }

  int numberOf(int cell) {
    long x = starts[0] + cell / (lengths[1] * lengths[2]);
    long y = starts[1] + cell / lengths[2] % lengths[1];
    long z = starts[2] + cell % lengths[2];
    return (int) ((x * SIZES[1] + y) * SIZES[2] + z);
  }
}
