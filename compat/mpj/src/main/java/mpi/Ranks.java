package mpi;

import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.MpiException;

/** Translates the negative numbers that stand for no rank, any rank and any tag. */
final class Ranks {
  private Ranks() {}

  static int source(int rank) {
    return rank == MPI.ANY_SOURCE ? Communicator.ANY_SOURCE : destination(rank);
  }

  static int destination(int rank) {
    if (rank == MPI.ANY_SOURCE) {
      throw new MpiException(ErrorKind.RANK, "ANY_SOURCE (" + rank + ") is not a rank");
    }
    return rank == MPI.PROC_NULL ? Communicator.NULL_RANK : rank;
  }

  static int pattern(int tag) {
    if (tag == Communicator.ANY_TAG) {
      throw new MpiException(ErrorKind.TAG, "tag " + tag + " is not in 0 to " + Integer.MAX_VALUE);
    }
    return tag == MPI.ANY_TAG ? Communicator.ANY_TAG : tag;
  }

  /** The null rank and the undefined one are the same number here. */
  static int outward(int rank) {
    return rank >= 0 ? rank : rank == Communicator.ANY_SOURCE ? MPI.ANY_SOURCE : MPI.PROC_NULL;
  }
}
