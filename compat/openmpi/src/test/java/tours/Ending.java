package tours;

import static mpi.MPI.INT;

import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** The last rank ends the job in the way that the argument names, while the others wait for it. */
public final class Ending {
  private Ending() {}

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    try {
      if (world.getRank() < world.getSize() - 1) {
        world.recv(new int[1], 1, INT, world.getSize() - 1, 0);
      } else if (args[0].equals("abort")) {
        world.abort(3);
      } else if (args[0].equals("handler")) {
        world.callErrhandler(MPI.ERR_OTHER);
      } else {
        world.send(new double[1], 1, INT, 0, 0);
      }
    } catch (MPIException e) {
      System.out.println("caught");
    }
    MPI.Finalize();
  }
}
