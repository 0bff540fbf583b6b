package mpi;

import static java.util.Objects.requireNonNull;

import io.verbena.Cartesian;
import io.verbena.Communicator;
import java.util.Arrays;

/**
 * A communicator whose ranks form a grid. Any thread may call, and arrays are lent, as on {@link
 * Comm}.
 */
public class Cartcomm extends Intracomm {
  private final Cartesian grid;

  Cartcomm(Communicator communicator) {
    super(communicator);
    grid = (Cartesian) requireNonNull(communicator.topology());
  }

  static Cartesian gridOf(int[] dims, boolean[] periods) {
    int dimensions = Errors.required(dims, "dimensions").length;
    return Cartesian.of(dims, first(periods, dimensions, "periods"));
  }

  private static boolean[] first(boolean[] flags, int count, String name) {
    Errors.requireLength(Errors.required(flags, name).length, count, name);
    return Arrays.copyOf(flags, count);
  }

  @Override
  Comm alike(Communicator duplicate) {
    return new Cartcomm(duplicate);
  }

  @Override
  public int Topo_test() throws MPIException {
    return MPI.CART;
  }

  public CartParms Get() throws MPIException {
    return new CartParms(grid.dimensions(), grid.periodic(), grid.coordinates(Rank()));
  }

  public int Rank(int[] coords) throws MPIException {
    return Errors.call(
        "Rank",
        () -> {
          int dimensions = grid.dimensions().length;
          Errors.requireLength(
              Errors.required(coords, "coordinates").length, dimensions, "coordinates");
          return grid.rank(Arrays.copyOf(coords, dimensions));
        });
  }

  public int[] Coords(int rank) throws MPIException {
    return Errors.call("Coords", () -> grid.coordinates(rank));
  }

  public ShiftParms Shift(int direction, int disp) throws MPIException {
    Cartesian.Shift shift = Errors.call("Shift", () -> grid.shift(Rank(), direction, disp));
    return new ShiftParms(Ranks.outward(shift.source()), Ranks.outward(shift.destination()));
  }

  public Cartcomm Sub(boolean[] remainDims) throws MPIException {
    return Errors.call(
        "Sub",
        () ->
            new Cartcomm(
                open().subGrid(first(remainDims, grid.dimensions().length, "dimensions to keep"))));
  }

  /** This rank's place in such a grid, or {@link MPI#UNDEFINED}. */
  public int Map(int[] dims, boolean[] periods) throws MPIException {
    return Errors.call("Map", () -> placeAmong(gridOf(dims, periods).size()));
  }

  /** Replaces the zeros, so that the grid has so many ranks. */
  public static void Dims_create(int nnodes, int[] dims) throws MPIException {
    int[] chosen =
        Errors.call(
            "Dims_create",
            () -> Cartesian.dimensionsFor(nnodes, Errors.required(dims, "dimensions")));
    System.arraycopy(chosen, 0, dims, 0, chosen.length);
  }
}
