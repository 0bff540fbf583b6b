package io.verbena;

/**
 * What each rank of a job runs. It runs on the thread that called {@link Mpi#run}; in {@link
 * Mpi#runInThreads}, on one thread for each rank, all at once.
 */
@FunctionalInterface
public interface Program {
  /** One rank's work. The world is all ranks of the job. */
  void run(Communicator world) throws Exception;
}
