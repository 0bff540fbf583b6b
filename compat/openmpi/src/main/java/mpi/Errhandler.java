package mpi;

/**
 * What becomes of a failed call. There are only the three in {@link MPI}. Any thread may use them.
 */
public final class Errhandler {
  final boolean endsJob;

  Errhandler(boolean endsJob) {
    this.endsJob = endsJob;
  }
}
