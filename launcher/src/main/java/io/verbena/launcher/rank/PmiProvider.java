package io.verbena.launcher.rank;

import io.verbena.linux.Affinity;
import io.verbena.linux.InheritedSocket;
import io.verbena.linux.Linux;
import io.verbena.linux.UserSignal;
import io.verbena.linux.Yama;
import io.verbena.spi.ProcessManager;
import io.verbena.spi.Setting;
import io.verbena.spi.Settings;
import io.verbena.spi.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.BitSet;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Joins a job that a PMI-1 server started, and refuses to be a job of one rank where some other
 * manager has started several processes. Any thread may call.
 */
public final class PmiProvider implements ProcessManager.Provider {
  private static final String DESCRIPTOR = "PMI_FD";
  private static final String SIZE = "PMI_SIZE";
  private static final String SLURM_SIZE = "SLURM_STEP_NUM_TASKS";
  private static final String OPEN_MPI_SIZE = "OMPI_COMM_WORLD_SIZE";
  private static final int MOST_RANKS = 1 << 20;
  private static final AtomicBoolean HAS_JOINED = new AtomicBoolean();

  /** For {@link java.util.ServiceLoader}. */
  public PmiProvider() {}

  @Override
  public @Nullable ProcessManager connect(Settings settings) {
    // Verbena's own launcher sets the others' variables too, for wrappers.
    if (System.getenv(JobVariables.LAUNCHER) != null) {
      return null;
    }
    if (HAS_JOINED.get()) {
      throw refusal("this process has joined its job before, and can join only once");
    }
    if (System.getenv(DESCRIPTOR) != null && Linux.isAvailable()) {
      InheritedSocket socket = new InheritedSocket(number(DESCRIPTOR, 0, Integer.MAX_VALUE));
      long server = socket.maker();
      // In a process that did not inherit it, the number may be any file of the JVM's.
      if (server >= 0 && server != ProcessHandle.current().pid()) {
        return join(socket, server, settings);
      }
    }
    String obstacle = obstacle();
    if (obstacle != null && !hasJvmAbove()) {
      throw refusal(obstacle);
    }
    return null;
  }

  private static ProcessManager join(InheritedSocket socket, long server, Settings settings) {
    int size = number(SIZE, 1, MOST_RANKS);
    int rank = number("PMI_RANK", 0, size - 1);
    HAS_JOINED.set(true);
    if (size > 1 && server != 0 && !settings.get(Setting.CROSS_PROCESS_COPY).equals("off")) {
      Yama.admitDescendantsOf(server);
    }
    // Under -disable-auto-cleanup, Hydra tells of a dead rank by this signal.
    if (System.getenv("MPI_LOCALNRANKS") != null) {
      UserSignal.ignore();
    }
    try {
      BitSet cpus = Affinity.get(Affinity.callingThread());
      PmiManager manager =
          new PmiManager(new PmiLine(socket), rank, size, cpus, settings.get(Setting.BIND));
      Runtime.getRuntime().addShutdownHook(Threads.background("exit", new EarlyExit(manager)));
      return manager;
    } catch (IOException e) {
      throw PmiManager.broken(rank, e);
    }
  }

  /** Why this process cannot reach the others that were started with it, if any were. */
  private static @Nullable String obstacle() {
    if (System.getenv(DESCRIPTOR) != null) {
      return !isSeveral(SIZE)
          ? null
          : Linux.isAvailable()
              ? "PMI_FD names no socket: a wrapper between the process manager and java has"
                  + " closed it, and must leave it open"
              : "Verbena speaks PMI on Linux only; start the job with verbena run";
    }
    if (System.getenv("PMI_PORT") != null) {
      return "the process manager offers PMI_PORT, but Verbena needs PMI_FD; leave out -pmi-port";
    }
    if (isSeveral(OPEN_MPI_SIZE)) {
      return "Open MPI's mpirun speaks only PMIx, which Verbena does not; use verbena run, or the"
          + " mpirun in Verbena's bin/compat";
    }
    return isSeveral(SLURM_SIZE)
        ? "srun started several tasks with no PMI that Verbena speaks; use srun --mpi=pmi2, or, for"
            + " tasks that are jobs of their own, unset "
            + SLURM_SIZE
        : null;
  }

  private static boolean isSeveral(String variable) {
    String count = System.getenv(variable);
    return count != null && !count.equals("1");
  }

  /** A JVM that a rank starts inherits the variables, but is no rank. */
  private static boolean hasJvmAbove() {
    for (Optional<ProcessHandle> parent = ProcessHandle.current().parent();
        parent.isPresent();
        parent = parent.get().parent()) {
      String command = parent.get().info().command().orElse("");
      if (command.endsWith("/java")) {
        return true;
      }
      if (command.matches(".*/(hydra_pmi_proxy|slurmstepd|mpirun|mpiexec|orte.*|prte.*)")) {
        return false;
      }
    }
    return false;
  }

  private static int number(String variable, int least, int most) {
    String text = System.getenv().getOrDefault(variable, "");
    if (!text.matches("\\d{1,9}")
        || Integer.parseInt(text) < least
        || Integer.parseInt(text) > most) {
      throw refusal(
          variable + " is '" + text + "', but must be a number from " + least + " to " + most);
    }
    return Integer.parseInt(text);
  }

  private static UncheckedIOException refusal(String message) {
    return new UncheckedIOException(message, new IOException(message));
  }
}
