package mpi;

import static java.util.Objects.requireNonNull;

import io.verbena.Cartesian;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A communicator whose ranks form a grid. Any thread may call, and buffers are lent, as on {@link
 * Comm}.
 */
public final class CartComm extends Intracomm {
  CartComm(Errhandler handler) {
    super(handler);
  }

  static Cartesian gridOf(int[] dims, boolean[] periods) {
    int[] lengths = Refusal.all(dims);
    boolean[] wraps = first(lengths.length, periods);
    return Refusal.renaming(ErrorKind.TOPOLOGY, MPI.ERR_DIMS, () -> Cartesian.of(lengths, wraps));
  }

  private static boolean[] first(int count, boolean @Nullable [] flags) {
    Refusal.requireLength(count, flags == null ? 0 : flags.length, "flags");
    return flags == null ? new boolean[0] : Arrays.copyOf(flags, count);
  }

  private Cartesian grid() {
    return (Cartesian) requireNonNull(open().topology());
  }

  @Override
  CartComm blank() {
    return new CartComm(errors.handler);
  }

  @Override
  public CartComm dup() throws MPIException {
    return (CartComm) super.dup();
  }

  @Override
  public CartComm dupWithInfo(Info info) throws MPIException {
    return (CartComm) super.dupWithInfo(info);
  }

  @Override
  public CartComm iDup() throws MPIException {
    return (CartComm) super.iDup();
  }

  @Override
  public CartComm clone() {
    return (CartComm) super.clone();
  }

  /** Replaces each zero, so that the grid has so many ranks. */
  public static void createDims(int nnodes, int[] dims) throws MPIException {
    try {
      int[] chosen =
          Refusal.renaming(
              ErrorKind.TOPOLOGY, MPI.ERR_DIMS, () -> Cartesian.dimensionsFor(nnodes, dims));
      System.arraycopy(chosen, 0, dims, 0, chosen.length);
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public CartParms getTopo() throws MPIException {
    try {
      return new CartParms(grid(), open().rank());
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public int getRank(int[] coords) throws MPIException {
    try {
      Cartesian grid = grid();
      int[] place = Refusal.first(grid.dimensions().length, coords, "coordinates");
      return Refusal.renaming(ErrorKind.TOPOLOGY, MPI.ERR_ARG, () -> grid.rank(place));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public int[] getCoords(int rank) throws MPIException {
    try {
      return grid().coordinates(rank);
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public ShiftParms shift(int direction, int disp) throws MPIException {
    try {
      return new ShiftParms(
          Refusal.renaming(
              ErrorKind.TOPOLOGY,
              MPI.ERR_DIMS,
              () -> grid().shift(open().rank(), direction, disp)));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public CartComm sub(boolean[] remainDims) throws MPIException {
    try {
      return standingFor(blank(), open().subGrid(first(grid().dimensions().length, remainDims)));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  /** This rank's place in such a grid, or {@link MPI#UNDEFINED}. */
  public int map(int[] dims, boolean[] periods) throws MPIException {
    try {
      return placeAmong(gridOf(dims, periods).size(), MPI.ERR_DIMS);
    } catch (MpiException e) {
      throw raise(e);
    }
  }
}
