package io.verbena;

import io.verbena.provider.Installed;
import java.lang.foreign.MemorySegment;
import java.util.Map;

/**
 * Where a program starts. A process that no launcher started is a job of one rank. Any thread may
 * call.
 *
 * {@snippet :
 * Mpi.run(world -> IO.println("rank " + world.rank() + " of " + world.size()));
 * }
 */
public final class Mpi {
  private Mpi() {}

  /**
   * Joins the job, runs the program on this thread and finishes. An exception that escapes ends the
   * whole job.
   */
  public static void run(Program program) {
    Installed.PROVIDER.run(program);
  }

  /**
   * Joins the job. The caller must {@link Job#finish} it. Until then, an exception that ends the
   * calling thread ends the whole job. Afterwards all ranks may join again, for a fresh world.
   */
  public static Job init() {
    return Installed.PROVIDER.init();
  }

  /**
   * Runs a whole job as threads of this JVM, over the real transports, for tests and debugging. The
   * first exception on any rank stops the others and is thrown here, wrapped if it is checked. So
   * is the report of a deadlock. Interrupting the caller stops the job, with a report too.
   *
   * @param settings values by name in any spelling, such as {@code "--transport"} to {@code "tcp"}
   */
  public static void runInThreads(int ranks, Map<String, String> settings, Program program) {
    Installed.PROVIDER.runInThreads(ranks, settings, program);
  }

  /** The same with the default settings. */
  public static void runInThreads(int ranks, Program program) {
    runInThreads(ranks, Map.of(), program);
  }

  /**
   * Zeroed off-heap memory that is as fast in messages and windows as an {@linkplain
   * Communicator#openArena arena's}, and so are its slices and buffers. It is freed when they are
   * all unreachable, and may be allocated and used before, during and after the job.
   */
  public static MemorySegment allocate(long bytes) {
    return Installed.PROVIDER.allocate(bytes);
  }
}
