package io.verbena.bench;

import io.verbena.Communicator;
import io.verbena.Job;
import io.verbena.Mpi;
import java.io.IOException;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Consumer;

/**
 * The MPI program that the driver starts. Its arguments are "--", a {@link Timing} and the {@link
 * Row}s. Each rank's main thread runs it.
 */
public final class Bench {
  /** What comes before it is the launcher's: MPJ Express puts three words there. */
  public static final String START = "--";

  private Bench() {}

  public static void main(String[] args) throws IOException {
    Consumer<Dispatch> driver = dispatch -> System.out.println(dispatch.toLine());
    Calls.Dialect<?, ?> dialect = ServiceLoader.load(Calls.Dialect.class).findFirst().orElse(null);
    if (dialect == null) {
      Job job = Mpi.init();
      run(job.world(), new OwnCalls(job.world()), List.of(args), driver);
      job.finish();
    } else {
      run(dialect.start(), dialect, List.of(args), driver);
      dialect.finish();
    }
  }

  static void run(
      Communicator world, Calls<?, ?> calls, List<String> arguments, Consumer<Dispatch> driver)
      throws IOException {
    int start = arguments.indexOf(START) + 1;
    Stopwatch stopwatch = new Stopwatch(world, Timing.fromWord(arguments.get(start)));
    List<Row> rows = arguments.stream().skip(start + 1).map(Row::fromWord).toList();
    List<String> hosts = world.objects(String.class).allGather(world.job().hostName());
    if (world.rank() == 0) {
      driver.accept(Surroundings.describe(world.job(), hosts));
    }
    for (int index = 0; index < rows.size(); index++) {
      Row row = rows.get(index);
      Workbench bench = new Workbench(world, calls, row);
      Measurement measurement = row.benchmark().measure(bench, stopwatch);
      // No figure counts until every rank has found its data right.
      world.barrier();
      if (world.rank() == 0) {
        driver.accept(new Dispatch.Measured(index, measurement));
      }
      bench.release();
    }
  }
}
