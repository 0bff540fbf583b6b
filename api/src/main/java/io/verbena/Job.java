package io.verbena;

/**
 * This rank's membership of a job, for programs that cannot use {@link Mpi#run}. Any thread may
 * call.
 *
 * <p>It is not {@link AutoCloseable} on purpose: a rank that fails must end the job, not wait for
 * its peers to finish.
 */
public interface Job {
  /** All ranks of the job. */
  Communicator world();

  /** Waits until every rank has called it, then frees everything. MPI calls this finalizing. */
  void finish();
}
