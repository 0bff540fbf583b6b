package io.verbena.bench;

import io.verbena.bench.results.LogGpSample;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.HdrHistogram.Histogram;

/** The times that the LogGP model is fitted to, at one size. Any thread may call. */
public final class Overheads {
  private static final String SEND = "sendOverheadMicros";
  private static final String RECEIVE = "receiveOverheadMicros";
  private static final String GAP = "gapMicros";

  /** Of one-way times: twice a round trip, so that the reply has surely come. */
  private static final int PAUSE = 4;

  private Overheads() {}

  /** From a row's time and extras, if it is a row of these. */
  public static Optional<LogGpSample> sample(
      long bytes, double oneWayMicros, Map<String, Double> extras) {
    Double send = extras.get(SEND);
    Double receive = extras.get(RECEIVE);
    Double gap = extras.get(GAP);
    return send == null || receive == null || gap == null
        ? Optional.empty()
        : Optional.of(new LogGpSample(bytes, oneWayMicros, send, receive, gap));
  }

  static Measurement measure(Workbench bench, Stopwatch stopwatch) {
    Measurement oneWay = stopwatch.measure(new Latency(bench));
    Measurement stream = stopwatch.measure(new Flood(bench, false));
    Paused overheads = new Paused(bench, (long) (PAUSE * oneWay.micros() * 1e3));
    Measurement paused = stopwatch.measure(overheads);
    double clock = Stopwatch.clockNanos();
    Map<String, Double> figures = new LinkedHashMap<>();
    figures.put(SEND, Math.max(0, (double) overheads.sends.getValueAtPercentile(50) - clock) / 1e3);
    figures.put(
        RECEIVE, Math.max(0, (double) overheads.receives.getValueAtPercentile(50) - clock) / 1e3);
    figures.put(GAP, stream.micros());
    return oneWay.after(stream).after(paused).with(figures);
  }

  /**
   * A ping-pong whose leader times its send, stays out of the library until the reply is there, and
   * times its receive. The histograms hold the nanoseconds of the last batch.
   */
  private static final class Paused extends Latency {
    final Histogram sends = new Histogram(3);
    final Histogram receives = new Histogram(3);
    private final long pauseNanos;

    Paused(Workbench bench, long pauseNanos) {
      super(bench);
      this.pauseNanos = pauseNanos;
    }

    @Override
    public void prepare(int seed) {
      super.prepare(seed);
      sends.reset();
      receives.reset();
    }

    @Override
    public void step() {
      if (!leads) {
        super.step();
        return;
      }
      long start = System.nanoTime();
      calls.send(outgoing, peer, DATA);
      long sent = System.nanoTime();
      long resumed;
      do {
        resumed = System.nanoTime();
      } while (resumed - sent < pauseNanos);
      calls.receive(incoming, peer, DATA);
      receives.recordValue(System.nanoTime() - resumed);
      sends.recordValue(sent - start);
    }
  }
}
