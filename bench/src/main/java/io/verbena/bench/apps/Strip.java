package io.verbena.bench.apps;

import static io.verbena.Communicator.NULL_RANK;

import io.verbena.Communicator;
import io.verbena.PersistentRequest;
import io.verbena.Request;
import io.verbena.Span;

/**
 * One rank's rows of a square grid. Its arrays hold them from row 1 on, between two rows of halo.
 *
 * @param rowsAbove the rows that the ranks before it have
 */
record Strip(Communicator world, int side, int rowsAbove, int rows) {
  private static final int TAG = 0;

  /** The grid is the largest whose doubles fit into so many bytes, but has a row for each rank. */
  static Strip of(Communicator world, long bytes) {
    int ranks = world.size();
    int side = Math.max((int) Math.sqrt(bytes / (double) Double.BYTES), ranks);
    int rowsAbove = side * world.rank() / ranks;
    return new Strip(world, side, rowsAbove, side * (world.rank() + 1) / ranks - rowsAbove);
  }

  double[] newArray() {
    return new double[(rows + 2) * side];
  }

  /** The index of the first cell of its own. */
  int start() {
    return side;
  }

  int end() {
    return (rows + 1) * side;
  }

  Halo haloOf(double[] cells) {
    return new Halo(this, cells);
  }

  /** Copies an array's outer rows into the neighbours' halos. At the grid's rim nothing moves. */
  static final class Halo {
    private final PersistentRequest[] requests;

    private Halo(Strip strip, double[] cells) {
      int side = strip.side;
      int rank = strip.world.rank();
      int up = rank > 0 ? rank - 1 : NULL_RANK;
      int down = rank + 1 < strip.world.size() ? rank + 1 : NULL_RANK;
      var persistent = strip.world.persistent();
      requests =
          new PersistentRequest[] {
            persistent.receive(Span.of(cells, 0, side), up, TAG),
            persistent.receive(Span.of(cells, strip.end(), side), down, TAG),
            persistent.send(Span.of(cells, strip.start(), side), up, TAG),
            persistent.send(Span.of(cells, strip.end() - side, side), down, TAG)
          };
    }

    void exchange() {
      PersistentRequest.startAll(requests);
      Request.waitAll(requests);
    }

    void close() {
      for (PersistentRequest request : requests) {
        request.close();
      }
    }
  }
}
