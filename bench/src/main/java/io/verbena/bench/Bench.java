package io.verbena.bench;

import io.verbena.Communicator;
import io.verbena.Job;
import io.verbena.Mpi;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ServiceLoader;

/** The MPI program behind {@code verbena bench}. Each rank's main thread runs it. */
public final class Bench {
  private static final int USAGE_ERROR = 2;

  private Bench() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Calls.Dialect<?, ?> dialect = ServiceLoader.load(Calls.Dialect.class).findFirst().orElse(null);
    int exitCode;
    if (dialect == null) {
      Job job = Mpi.init();
      exitCode = run(job.world(), new OwnCalls(job.world()), args, System.out, System.err);
      job.finish();
    } else {
      exitCode = run(dialect.start(), dialect, args, System.out, System.err);
      dialect.finish();
    }
    System.exit(exitCode);
  }

  /** Gives this rank's exit code. Only rank 0 reads the arguments and prints. */
  static int run(
      Communicator world, Calls<?, ?> calls, String[] args, PrintStream out, PrintStream err)
      throws IOException, InterruptedException {
    Plan plan = Plan.NOTHING;
    int exitCode = 0;
    if (world.rank() == 0) {
      try {
        plan = BenchCommand.parse(args, world.size(), out).offeredBy(calls);
      } catch (IllegalArgumentException e) {
        err.println("verbena bench: " + e.getMessage());
        exitCode = USAGE_ERROR;
      }
    }
    plan = plan.broadcast(world);
    // First, while the ranks are still as start-up left them.
    if (plan.memory()) {
      IdleRanks.measure(world, out);
    }
    if (!plan.rows().isEmpty()) {
      time(world, calls, plan, out);
    }
    return exitCode;
  }

  private static void time(Communicator world, Calls<?, ?> calls, Plan plan, PrintStream out)
      throws IOException {
    Stopwatch stopwatch = new Stopwatch(world, plan.batchSeconds());
    if (world.rank() == 0) {
      out.println(Measurement.heading());
    }
    for (Row row : plan.rows()) {
      Measurement measurement = stopwatch.measure(row, calls);
      if (world.rank() == 0) {
        out.println(measurement.line());
      }
    }
  }
}
