package io.verbena;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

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

  /** Joins this job to the ranks that spawned it; null if none did, or once it is closed. */
  @Nullable Communicator parent();

  /** Which of the job's programs this rank runs, from zero. */
  int programNumber();

  /** How many ranks the job's hosts have room for, those that run included. */
  int universeSize();

  /** The name of this rank's host. */
  String hostName();

  /**
   * Opens a port at which this rank can {@link Communicator#accept}, until it is closed or the job
   * ends. Whoever knows the name that it gives can connect, and is then trusted as a rank is.
   */
  String openPort();

  void closePort(String port);

  /** Lets this user's other jobs look a port up, until it is unpublished or this rank ends. */
  void publishName(String service, String port);

  void unpublishName(String service);

  /** The port that is published under that name, or null. */
  @Nullable String lookUpName(String service);

  /**
   * A request that completes as the future does, and can be waited for beside any other. Cancelling
   * it does nothing. MPI calls this a generalized request.
   */
  Request requestOf(CompletableFuture<Status> work);

  /**
   * Waits until every rank has called it, those of connected jobs too, and until the jobs that this
   * rank spawned have ended. Then frees everything. MPI calls this finalizing.
   */
  void finish();
}
