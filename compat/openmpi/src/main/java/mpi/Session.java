package mpi;

import io.verbena.Job;
import io.verbena.Mpi;
import org.jspecify.annotations.Nullable;

/** This process's one job, from {@link MPI#Init} to {@link MPI#Finalize}. */
final class Session {
  /** What the main thread's calls fill in. */
  private static final io.verbena.Status STATUS = new io.verbena.Status();

  private static volatile @Nullable Job job;
  private static volatile boolean isFinalized;
  private static @Nullable Thread mainThread;
  private static int threadLevel;

  private Session() {}

  static synchronized void start(int level) {
    if (isInitialized()) {
      throw new Refusal(MPI.ERR_OTHER, "MPI was initialized before");
    }
    Job started = Mpi.init();
    mainThread = Thread.currentThread();
    threadLevel = level;
    MPI.COMM_WORLD.adopt(started.world());
    job = started;
  }

  static synchronized void finish() {
    Job running = job();
    isFinalized = true;
    MPI.COMM_WORLD.drop();
    MPI.COMM_SELF.drop();
    running.finish();
  }

  static boolean isInitialized() {
    return job != null;
  }

  static boolean isFinalized() {
    return isFinalized;
  }

  static @Nullable Job jobIfRunning() {
    return isFinalized ? null : job;
  }

  static Job job() {
    Job running = jobIfRunning();
    if (running == null) {
      throw new Refusal(
          MPI.ERR_OTHER,
          isFinalized ? "MPI is finalized" : "MPI is not initialized: call MPI.Init first");
    }
    return running;
  }

  static int threadLevel() {
    return threadLevel;
  }

  static boolean isMainThread() {
    return Thread.currentThread().equals(mainThread);
  }

  /** A status for one call to fill, and for its caller to copy at once. */
  static io.verbena.Status status() {
    return isMainThread() ? STATUS : new io.verbena.Status();
  }
}
