package io.verbena.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** Times a whole job from outside. Any thread may call. */
public final class Launches {
  private static final int USUAL_LAUNCHES = 5;

  /** Runs the job to its end, on the thread that times it, and throws if it fails. */
  public interface Launch {
    void run() throws IOException, InterruptedException;
  }

  private Launches() {}

  /** The first launch fills the caches, and counts as warm-up. */
  public static Measurement time(Launch launch, Timing timing)
      throws IOException, InterruptedException {
    double warmUpSeconds = (double) timeOnce(launch) / 1e9;
    Histogram picos = Measurement.newHistogram();
    List<Long> nanos = new ArrayList<>();
    while (nanos.size() < (timing.iterations() > 0 ? timing.iterations() : USUAL_LAUNCHES)) {
      nanos.add(timeOnce(launch));
      picos.recordValue(nanos.getLast() * 1000);
    }
    double micros = Statistics.median(nanos.stream().mapToDouble(each -> (double) each / 1e3));
    return new Measurement(micros, warmUpSeconds, true, 0, picos, Map.of(), List.of());
  }

  private static long timeOnce(Launch launch) throws IOException, InterruptedException {
    long start = System.nanoTime();
    launch.run();
    return System.nanoTime() - start;
  }
}
