package io.verbena.bench;

import io.verbena.Op;
import io.verbena.bench.results.Result;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * How much of a nonblocking call hides behind computing that takes as long. The call is timed
 * alone, then the computing alone, and then both. The computing is a fixed amount and never calls
 * the library, so a thread that takes its core to make progress gains nothing.
 *
 * @param exercise runs the given work between each start and its wait
 */
record Overlap(BiFunction<Workbench, Runnable, Exercise> exercise) implements Benchmark.Method {
  private static final long TRIAL_LINKS = 1000;

  /** A chain of arithmetic in which each link waits for the one before. */
  private static final class Work implements Exercise {
    long links;
    private double value;

    @Override
    public void prepare(int seed) {}

    @Override
    public void step() {
      double chain = value;
      for (long link = 0; link < links; link++) {
        chain = chain * 0.999 + 1;
      }
      value = chain;
    }

    @Override
    public void verify(int seed) {}
  }

  @Override
  public Measurement measure(Workbench bench, Stopwatch stopwatch) {
    Work work = new Work();
    Exercise call = exercise.apply(bench, work::step);
    Measurement pure = stopwatch.measure(call);

    work.links = TRIAL_LINKS;
    double links = TRIAL_LINKS * pure.micros() / stopwatch.measure(work).micros();
    work.links = bench.world().allReduceLong((long) Math.ceil(links), Op.MAX);
    Measurement compute = stopwatch.measure(work);
    Measurement both = stopwatch.measure(call);

    Map<String, Double> figures = new LinkedHashMap<>();
    figures.put(Result.PURE_MICROS, pure.micros());
    figures.put(Result.COMPUTE_MICROS, compute.micros());
    figures.put(Result.OVERLAP_PERCENT, percent(pure.micros(), compute.micros(), both.micros()));
    return both.after(pure).after(compute).with(figures);
  }

  /** OSU's formula. */
  static double percent(double pure, double compute, double both) {
    return Math.clamp(100 - 100 * (both - compute) / pure, 0, 100);
  }
}
