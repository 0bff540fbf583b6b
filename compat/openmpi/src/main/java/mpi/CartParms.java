package mpi;

import io.verbena.Cartesian;

/** A grid, and one rank's place in it. Immutable: any thread may use it. */
public final class CartParms {
  private final int[] dimensions;
  private final boolean[] periodic;
  private final int[] coordinates;

  CartParms(Cartesian grid, int rank) {
    dimensions = grid.dimensions();
    periodic = grid.periodic();
    coordinates = grid.coordinates(rank);
  }

  public int getDimCount() {
    return dimensions.length;
  }

  public int getDim(int i) {
    return dimensions[i];
  }

  public boolean getPeriod(int i) {
    return periodic[i];
  }

  public int getCoord(int i) {
    return coordinates[i];
  }
}
