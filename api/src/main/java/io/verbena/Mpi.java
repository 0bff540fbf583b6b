package io.verbena;

import io.verbena.provider.MpiProvider;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.ServiceLoader;

/**
 * Where a program starts. A process that no launcher started is a job of one rank. Any thread may
 * call.
 *
 * {@snippet :
 * Mpi.run(world -> IO.println("rank " + world.rank() + " of " + world.size()));
 * }
 */
public final class Mpi {
  private static final MpiProvider PROVIDER =
      ServiceLoader.load(MpiProvider.class, Mpi.class.getClassLoader()).iterator().next();

  private Mpi() {}

  /** Joins the job, runs the program and finishes. An exception that escapes ends the whole job. */
  public static void run(Program program) {
    PROVIDER.run(program);
  }

  /**
   * Joins the job. The caller must {@link Job#finish} it. Until then, an exception that ends the
   * calling thread ends the whole job.
   */
  public static Job init() {
    return PROVIDER.init();
  }

  /**
   * Runs a whole job as threads of this JVM, over the real transports, for tests and debugging. The
   * first exception on any rank stops the others and is thrown here, wrapped if it is checked.
   *
   * @param settings values by name in any spelling, such as {@code "--transport"} to {@code "tcp"}
   */
  public static void runInThreads(int ranks, Map<String, String> settings, Program program) {
    PROVIDER.runInThreads(ranks, settings, program);
  }

  /**
   * Zeroed off-heap memory that is as fast in messages and windows as an {@linkplain
   * Communicator#openArena arena's}, and so are its slices and buffers. It is freed when they are
   * all unreachable, and may be allocated and used before, during and after the job.
   */
  public static MemorySegment allocate(long bytes) {
    return PROVIDER.allocate(bytes);
  }

  /** For layers on this API: the program's line in this call, such as " at Solver.java:88". */
  public static String callSite() {
    return PROVIDER.callSite();
  }

  /**
   * For layers on this API: whether the program is cleaning up after an exception that it will
   * throw on. A collective {@code close} should then not wait for ever. Finding out takes
   * milliseconds.
   */
  public static boolean isUnwinding() {
    return PROVIDER.isUnwinding();
  }

  static MpiProvider provider() {
    return PROVIDER;
  }
}
