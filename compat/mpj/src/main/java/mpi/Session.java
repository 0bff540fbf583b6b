package mpi;

import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.Job;
import io.verbena.Mpi;
import io.verbena.MpiException;
import org.jspecify.annotations.Nullable;

/**
 * This process's part in the job. Programs of MPJ Express call Init again after Finalize, and a job
 * is joined only once. So Finalize is a barrier, and the job is finished when the JVM exits.
 */
final class Session {
  private static volatile @Nullable Job job;
  private static volatile @Nullable Communicator world;
  private static volatile @Nullable Thread mainThread;

  private Session() {}

  /** Gives the world: after the first time a duplicate, which no earlier message can reach. */
  static synchronized Communicator begin() {
    if (world != null) {
      throw new MpiException(ErrorKind.START, "Init has been called already");
    }
    Job joined = job;
    Communicator fresh = joined == null ? join().world() : joined.world().duplicate();
    mainThread = Thread.currentThread();
    world = fresh;
    return fresh;
  }

  private static Job join() {
    Job joined = Mpi.init();
    job = joined;
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread("verbena-finish") {
              @Override
              public void run() {
                finish(joined);
              }
            });
    return joined;
  }

  private static void finish(Job joined) {
    try {
      // The launcher tells of a rank that left without Finalize.
      if (world == null) {
        joined.finish();
      }
    } catch (MpiException e) {
      System.err.println(e.getMessage());
      Runtime.getRuntime().halt(1);
    }
  }

  @SuppressWarnings("ReferenceEquality")
  static synchronized void end() {
    Communicator ending = world;
    if (ending == null) {
      throw notBegun();
    }
    ending.barrier();
    world = null;
    if (ending != job().world()) {
      ending.close();
    }
  }

  static boolean isRunning() {
    return world != null;
  }

  static boolean isMainThread() {
    return Thread.currentThread().equals(mainThread);
  }

  static @Nullable Job jobIfAny() {
    return job;
  }

  static Job job() {
    Job joined = job;
    if (joined == null) {
      throw notBegun();
    }
    return joined;
  }

  static MpiException notBegun() {
    return new MpiException(
        ErrorKind.CLOSED, job == null ? "Init has not been called" : "Finalize has been called");
  }
}
