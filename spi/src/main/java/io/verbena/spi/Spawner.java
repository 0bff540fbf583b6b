package io.verbena.spi;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Starts a further job from within a rank, whatever started that. Found with {@link
 * java.util.ServiceLoader}. Any thread may call.
 */
public interface Spawner {
  /**
   * One program of the new job.
   *
   * @param program a main class, a jar, a source file, or a command such as {@code java}
   * @param hints MPI's, such as {@code host} and {@code wdir}
   */
  record Command(String program, List<String> arguments, int ranks, Map<String, String> hints) {}

  /** Whether any of the new ranks may run on another host. */
  boolean leavesHost(List<Command> commands);

  /**
   * Starts the job, which does not outlive this process.
   *
   * @param parentPort its {@link ProcessManager#parentPort}, which holds a secret
   * @return completes when all its ranks have exited; exceptionally, with the cause, if it failed.
   *     Cancelling it ends the job.
   */
  CompletableFuture<?> spawn(List<Command> commands, String parentPort, Settings settings);
}
