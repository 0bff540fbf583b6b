package io.verbena.bench;

import mpi.MPI;
import org.jspecify.annotations.NullMarked;

/** {@link Hello} in MPJ Express's words. Each rank's main thread runs it. */
@NullMarked
public final class MpjHello {
  private MpjHello() {}

  public static void main(String[] args) {
    MPI.Init(args);
    long[] counted = new long[1];
    MPI.COMM_WORLD.Allreduce(new long[] {1}, 0, counted, 0, 1, MPI.LONG, MPI.SUM);
    Hello.check(counted[0], MPI.COMM_WORLD.Size());
    MPI.Finalize();
  }
}
