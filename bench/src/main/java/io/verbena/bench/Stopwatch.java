package io.verbena.bench;

import com.sun.management.OperatingSystemMXBean;
import com.sun.management.ThreadMXBean;
import io.verbena.Communicator;
import io.verbena.Op;
import io.verbena.Span;
import io.verbena.linux.Linux;
import io.verbena.linux.ProcessClock;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.HdrHistogram.Histogram;

/**
 * Times a row in batches of a set duration, until a whole window of them is steady: its two halves
 * agree, and no rank's JIT was busy in it. The result is that window's median, and all before it is
 * warm-up. The ranks decide from the same reduced figures, so they stay in step.
 *
 * <p>Single steps are timed afterwards, so that the clock's cost is no part of that figure.
 */
class Stopwatch {
  private static final int WINDOW = 15;
  private static final double TOLERANCE = 0.05;

  /** The JIT reports a compilation only when it ends, so its CPU time is watched instead. */
  private static final double COMPILING_SHARE = 0.2;

  /** The batches after which a window is taken as it is. */
  private static final int PATIENCE = 300;

  /** Until a method has run so often the JIT may be idle, and yet have its best code to come. */
  private static final int STEPS_TO_COMPILE = 40_000;

  private static final int LEAST_OBJECT_BYTES = 16;

  /** How many times more steps a batch may have than the one before. */
  private static final int GROWTH = 8;

  /** Of single steps. The first is the warm-up of the loop that reads the clock. */
  private static final int CLOCKED_BATCHES = 3;

  private static final int MOST_CLOCKED_STEPS = 1 << 16;

  private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private final OperatingSystemMXBean system =
      ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
  private final List<GarbageCollectorMXBean> collectors =
      ManagementFactory.getGarbageCollectorMXBeans();
  private final Communicator world;
  private final Timing timing;
  private final CoreDistance distance;
  private int seed;
  private boolean isHeapTouched;

  private record Batch(
      long startNanos,
      long steps,
      double seconds,
      double heapBytes,
      double compilingSecondsSoFar,
      double lineNanos) {}

  Stopwatch(Communicator world, Timing timing) {
    this.world = world;
    this.timing = timing;
    distance = new CoreDistance(world, timing.batchSeconds());
  }

  /** What one reading of the clock costs. */
  static double clockNanos() {
    int readings = 1000;
    long least = Long.MAX_VALUE;
    for (int trial = 0; trial < 200; trial++) {
      least = Math.min(least, readClock(readings));
    }
    return (double) least / readings;
  }

  private static long readClock(int times) {
    long start = System.nanoTime();
    long end = start;
    for (int reading = 0; reading < times; reading++) {
      end = System.nanoTime();
    }
    return end - start;
  }

  /** Collective. */
  Measurement measure(Exercise exercise) {
    seed = 0;
    long origin = System.nanoTime();
    List<Batch> window = warmUp(exercise);
    List<Batch> timed =
        timing.iterations() > 0 ? List.of(time(exercise, timing.iterations())) : window;
    return new Measurement(
        perStep(timed, Batch::seconds) * 1e6 / exercise.operations(),
        (timed.getFirst().startNanos - origin) / 1e9,
        isSteady(window),
        Statistics.median(timed.stream().mapToDouble(Batch::lineNanos)),
        timeSingly(exercise, (int) Math.min(timed.getLast().steps, MOST_CLOCKED_STEPS)),
        Map.of("heapBytes", perStep(timed, Batch::heapBytes) / exercise.operations()),
        List.of());
  }

  /** Gives the last window. */
  private List<Batch> warmUp(Exercise exercise) {
    double batchSeconds = timing.batchSeconds();
    List<Batch> kept = new ArrayList<>();
    double busySeconds = 0;
    long stepsSoFar = 0;
    for (long steps = 1; ; ) {
      Batch batch = time(exercise, steps);
      busySeconds += batch.seconds;
      stepsSoFar += steps;
      if (batch.seconds >= batchSeconds / 2) {
        kept.add(batch);
        if (!isHeapTouched && batch.heapBytes >= (double) LEAST_OBJECT_BYTES * steps) {
          YoungPages.touch();
          isHeapTouched = true;
          kept.clear();
        }
      }
      if (kept.size() >= WINDOW) {
        List<Batch> window = kept.subList(kept.size() - WINDOW, kept.size());
        // A step too long for that spends its time in loops, which are compiled sooner.
        boolean isEarly = stepsSoFar < STEPS_TO_COMPILE && steps * PATIENCE / 2 > STEPS_TO_COMPILE;
        if ((!isEarly && isSteady(window)) || busySeconds > PATIENCE * batchSeconds) {
          return window;
        }
      }
      steps = (long) Math.ceil((double) steps * Math.min(GROWTH, batchSeconds / batch.seconds));
    }
  }

  private Batch time(Exercise exercise, long steps) {
    exercise.prepare(++seed);
    long allocated = threads.getCurrentThreadAllocatedBytes();
    world.barrier();
    long start = System.nanoTime();
    exercise.repeat(steps);
    long nanos = System.nanoTime() - start;
    allocated = threads.getCurrentThreadAllocatedBytes() - allocated;

    long[] worst = {nanos, allocated};
    world.allReduce(Span.of(worst), Op.MAX);
    double compiling = (double) world.allReduceLong(compilingNanos(), Op.SUM) / 1e9;
    double lineNanos = distance.measure();
    exercise.verify(seed);
    return new Batch(start, steps, worst[0] / 1e9, (double) worst[1], compiling, lineNanos);
  }

  /** The process's CPU time that is neither a Java thread's nor a collector's. */
  private long compilingNanos() {
    long nanos = Linux.isAvailable() ? ProcessClock.nanos() : system.getProcessCpuTime();
    for (long ofThread : threads.getThreadCpuTime(threads.getAllThreadIds())) {
      nanos -= ofThread;
    }
    for (GarbageCollectorMXBean collector : collectors) {
      nanos -= collector.getCollectionTime() * 1_000_000;
    }
    return nanos;
  }

  private Histogram timeSingly(Exercise exercise, int steps) {
    Histogram picos = Measurement.newHistogram();
    long[][] batches = new long[CLOCKED_BATCHES][steps + 1];
    for (long[] nanos : batches) {
      exercise.prepare(++seed);
      world.barrier();
      exercise.repeatClocked(nanos);
      world.barrier();
      exercise.verify(seed);
    }
    for (int batch = 1; world.rank() == 0 && batch < batches.length; batch++) {
      for (int step = 0; step < steps; step++) {
        long nanos = batches[batch][step + 1] - batches[batch][step];
        picos.recordValue(nanos * 1000 / exercise.operations());
      }
    }
    return picos;
  }

  private boolean isSteady(List<Batch> window) {
    double early = perStep(window.subList(0, WINDOW / 2), Batch::seconds);
    double late = perStep(window.subList(WINDOW / 2, WINDOW), Batch::seconds);
    double compiling =
        window.getLast().compilingSecondsSoFar - window.getFirst().compilingSecondsSoFar;
    double seconds = window.stream().mapToDouble(Batch::seconds).sum();
    return Math.abs(early - late) <= TOLERANCE * late && compiling <= COMPILING_SHARE * seconds;
  }

  private static double perStep(List<Batch> batches, ToDoubleFunction<Batch> figure) {
    return Statistics.median(
        batches.stream().mapToDouble(batch -> figure.applyAsDouble(batch) / (double) batch.steps));
  }
}
