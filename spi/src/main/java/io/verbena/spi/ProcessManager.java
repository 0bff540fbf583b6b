package io.verbena.spi;

import org.jspecify.annotations.Nullable;

/**
 * A rank's line to whatever started the job. What a rank puts, peers can get after the next {@link
 * #barrier}, and a get never waits for another thread's barrier. Any thread may call. A broken line
 * is an {@link java.io.UncheckedIOException}.
 */
public interface ProcessManager extends Directory {
  /** Found with {@link java.util.ServiceLoader}. */
  interface Provider {
    /** Joins the job, or gives null if this kind of manager did not start the process. */
    @Nullable ProcessManager connect(Settings settings);
  }

  /** What a manager asks of a rank, or tells it, on a thread of the manager's. */
  interface Listener {
    /** What the rank is doing, for a report on the whole job. */
    String describe();

    /** Only under {@link Setting#SURVIVE}: that rank is dead, and the job goes on. */
    void onRankLost(int rank, String cause);
  }

  /** Which of the job's programs this rank runs. */
  default int programNumber() {
    return 0;
  }

  /** How many ranks the job's hosts have room for. */
  default int universeSize() {
    return Math.max(size(), Runtime.getRuntime().availableProcessors());
  }

  /** Where the ranks that spawned this job wait for it, if any did. */
  default @Nullable String parentPort() {
    return null;
  }

  /** Called once, before the first barrier. */
  default void listen(Listener listener) {}

  /** Says that this rank has long been waiting. False if the manager cannot look at the others. */
  default boolean reportStall() {
    return false;
  }

  /**
   * Whether it ends the job when a rank dies, or else tells the {@link Listener}. If not, the ranks
   * watch each other.
   */
  default boolean watchesRanks() {
    return true;
  }

  /** Returns when every rank has called it. */
  void barrier();

  /**
   * Called on the program's thread once the library's own threads run, so that binding it to its
   * cores leaves theirs free.
   */
  default void bindCallingThread() {}

  /** Reports that this rank has finalized. */
  void finish();

  /** Shows the message and ends the whole job with that exit code. It may not return. */
  void abort(int exitCode, String message);
}
