package io.verbena.bench;

import io.verbena.Communicator;
import io.verbena.bench.apps.Application;
import java.util.function.BiFunction;

/** An application that solves its problem again and again. The time is for one iteration. */
record Solutions(Row row, Application application) implements Exercise {
  static Benchmark.Method of(BiFunction<Communicator, Long, Application> factory) {
    return (bench, stopwatch) -> {
      try (Application application = factory.apply(bench.world(), bench.row().bytes())) {
        return stopwatch.measure(new Solutions(bench.row(), application));
      }
    };
  }

  @Override
  public void prepare(int seed) {
    application.pose(seed);
  }

  @Override
  public void step() {
    application.solve();
  }

  @Override
  public void verify(int seed) {
    try {
      application.check();
    } catch (IllegalStateException wrong) {
      throw new IllegalStateException(row + ": " + wrong.getMessage(), wrong);
    }
  }

  @Override
  public int operations() {
    return Application.ITERATIONS;
  }
}
