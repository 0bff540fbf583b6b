package io.verbena.bench;

import com.sun.management.OperatingSystemMXBean;
import com.sun.management.ThreadMXBean;
import io.verbena.Communicator;
import io.verbena.Op;
import io.verbena.Span;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * Times a row in batches of a set duration, until a whole window of them is steady: its two halves
 * agree, and no rank's JIT was busy in it. The result is that window's median, and all before it is
 * warm-up. The ranks decide from the same reduced figures, so they stay in step.
 */
final class Stopwatch {
  private static final int WINDOW = 15;
  private static final double TOLERANCE = 0.05;

  /**
   * The JIT reports a compilation only when it ends, so the CPU time of other threads stands for
   * it.
   */
  private static final double BACKGROUND_SHARE = 0.2;

  /** The batches after which a window is taken as it is. */
  private static final int PATIENCE = 200;

  /** How many times more steps a batch may have than the one before. */
  private static final int GROWTH = 8;

  private static final int BURST = 32;

  private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private final OperatingSystemMXBean system =
      ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
  private final Communicator world;
  private final double batchSeconds;
  private final CoreDistance distance;

  private record Batch(
      long startNanos,
      long steps,
      double seconds,
      double heapBytes,
      double backgroundSecondsSoFar,
      double lineNanos) {}

  Stopwatch(Communicator world, double batchSeconds) throws IOException {
    this.world = world;
    distance = new CoreDistance(world);
    this.batchSeconds = batchSeconds;
  }

  Measurement measure(Row row, Calls<?, ?> calls) {
    Workbench bench = new Workbench(world, calls, row);
    Measurement result = measure(row, calls.open(bench));
    bench.release();
    return result;
  }

  Measurement measure(Row row, Exercise exercise) {
    List<Batch> kept = new ArrayList<>();
    long origin = System.nanoTime();
    double busySeconds = 0;
    long steps = 1;
    for (int seed = 1; ; seed++) {
      exercise.prepare(seed);
      Batch batch = time(exercise, steps);
      exercise.verify(seed);

      busySeconds += batch.seconds;
      if (batch.seconds >= batchSeconds / 2) {
        kept.add(batch);
      }
      if (kept.size() >= WINDOW) {
        List<Batch> window = kept.subList(kept.size() - WINDOW, kept.size());
        boolean steady = isSteady(window);
        if (steady || busySeconds > PATIENCE * batchSeconds) {
          return new Measurement(
              row,
              perStep(window, Batch::seconds) / exercise.operations(),
              (window.getFirst().startNanos - origin) / 1e9,
              perStep(window, Batch::heapBytes) / exercise.operations(),
              Statistics.median(window.stream().mapToDouble(Batch::lineNanos)),
              steady);
        }
      }
      steps = (long) Math.ceil((double) steps * Math.min(GROWTH, batchSeconds / batch.seconds));
    }
  }

  private Batch time(Exercise exercise, long steps) {

    long allocated = threads.getCurrentThreadAllocatedBytes();
    world.barrier();
    long start = System.nanoTime();
    for (long left = steps; left > 0; left -= BURST) {
      burst(exercise, (int) Math.min(left, BURST));
    }
    long nanos = System.nanoTime() - start;
    allocated = threads.getCurrentThreadAllocatedBytes() - allocated;
    long background = system.getProcessCpuTime() - threads.getCurrentThreadCpuTime();

    long[] worst = {nanos, allocated};
    world.allReduce(Span.of(worst), Op.MAX);
    return new Batch(
        start,
        steps,
        worst[0] / 1e9,
        (double) worst[1],
        (double) world.allReduceLong(background, Op.SUM) / 1e9,
        distance.measure());
  }

  /** Called often, so it is compiled as a method and not on the stack of a loop that never ends. */
  private static void burst(Exercise exercise, int steps) {
    for (int step = 0; step < steps; step++) {
      exercise.step();
    }
  }

  private boolean isSteady(List<Batch> window) {
    double early = perStep(window.subList(0, WINDOW / 2), Batch::seconds);
    double late = perStep(window.subList(WINDOW / 2, WINDOW), Batch::seconds);
    double background =
        window.getLast().backgroundSecondsSoFar - window.getFirst().backgroundSecondsSoFar;
    return Math.abs(early - late) <= TOLERANCE * late
        && background <= BACKGROUND_SHARE * WINDOW * batchSeconds;
  }

  private static double perStep(List<Batch> batches, ToDoubleFunction<Batch> figure) {
    return Statistics.median(
        batches.stream().mapToDouble(batch -> figure.applyAsDouble(batch) / (double) batch.steps));
  }
}
