package io.verbena.bench;

import mpi.MPI;
import mpi.MPIException;
import org.jspecify.annotations.NullMarked;

/** {@link Hello} in the words of Open MPI's bindings. Each rank's main thread runs it. */
@NullMarked
public final class OpenMpiHello {
  private OpenMpiHello() {}

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    long[] counted = {1};
    MPI.COMM_WORLD.allReduce(counted, 1, MPI.LONG, MPI.SUM);
    Hello.check(counted[0], MPI.COMM_WORLD.getSize());
    MPI.Finalize();
  }
}
