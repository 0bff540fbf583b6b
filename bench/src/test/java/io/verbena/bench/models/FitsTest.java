package io.verbena.bench.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.verbena.bench.results.Curve;
import io.verbena.bench.results.LogGpSample;
import io.verbena.bench.results.Result;
import io.verbena.bench.results.Samples;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class FitsTest {
  private static final int SEEDS = 20;
  private static final long EAGER = 16 << 10;

  private static double twoProtocols(long bytes) {
    return bytes <= EAGER ? 1 + (double) bytes / 2000 : 20 + (double) bytes / 10_000;
  }

  @Test
  void eachProtocolGetsItsOwnParameters() {
    for (int seed = 0; seed < SEEDS; seed++) {
      List<Hockney> ranges = Ranges.fit(sweep(FitsTest::twoProtocols, 22, 0.02, seed));
      assertThat(ranges).map(Hockney::toBytes).containsExactly(EAGER, 4L << 20);
      assertThat(ranges.getFirst().latencyMicros()).isCloseTo(1, withinPercentage(3));
      assertThat(ranges.getFirst().peakBytesPerSecond()).isCloseTo(2e9, withinPercentage(6));
      assertThat(ranges.getLast().latencyMicros()).isCloseTo(20, withinPercentage(6));
      assertThat(ranges.getLast().peakBytesPerSecond()).isCloseTo(1e10, withinPercentage(6));
      assertThat(ranges.getLast().halfPeakBytes()).isCloseTo(200_000, withinPercentage(10));
      assertThat(ranges.getFirst().error()).isBetween(0.008, 0.035);
    }
  }

  @Test
  void aPauseAndACacheCliffAreLeftOut() {
    LongToDoubleFunction spoilt =
        bytes -> twoProtocols(bytes) * (bytes == 64 || bytes == 4 << 20 ? 6 : 1);
    List<Hockney> ranges = Ranges.fit(sweep(spoilt, 22, 0.02, 1));
    assertThat(ranges).map(Hockney::toBytes).containsExactly(EAGER, 2L << 20);
    assertThat(ranges).map(Hockney::sizes).containsExactly(14, 7);
    assertThat(ranges.getLast().peakBytesPerSecond()).isCloseTo(1e10, withinPercentage(6));
  }

  @Test
  void rowsThatHadNotSettledAreLeftOut() {
    List<Result> rows = new ArrayList<>();
    for (long bytes = 1; bytes <= 5; bytes++) {
      rows.add(
          bytes == 3 ? Samples.unsettled("put", bytes, 1.2) : Samples.row("put", "", bytes, 1));
    }
    assertThat(Findings.text(Samples.of("", rows, List.of()))).containsPattern("4 of 5 +1 us ");
  }

  @Test
  void noiseMakesNoRange() {
    for (int seed = 0; seed < SEEDS; seed++) {
      assertThat(Ranges.fit(sweep(bytes -> 1 + (double) bytes / 5000, 22, 0.08, seed))).hasSize(1);
    }
  }

  @Test
  void aTermThatTheSizesDoNotDetermineIsLeftOut() {
    Hockney small = Hockney.fit(sweep(bytes -> 1 + (double) bytes / 1e4, 5, 0.02, 1));
    assertThat(small.peakBytesPerSecond()).isInfinite();
    assertThat(small.halfPeakBytes()).isNaN();

    List<Timing> slowingDown =
        List.of(new Timing(1000, 1), new Timing(2000, 2.2), new Timing(4000, 4.8));
    assertThat(Hockney.fit(slowingDown).latencyMicros()).isZero();
    assertThat(Hockney.fit(slowingDown).worstError()).isBetween(0.08, 0.1);
  }

  @Test
  void thousandsOfSizesAndRepeatedOnesFit() {
    List<Timing> timings =
        LongStream.range(0, 4000)
            .map(i -> i / 2 * 64)
            .mapToObj(bytes -> new Timing(bytes, twoProtocols(bytes)))
            .toList();
    List<Hockney> ranges = Ranges.fit(timings);
    assertThat(ranges.getFirst().latencyMicros()).isCloseTo(1, withinPercentage(1));
    assertThat(ranges.getLast().peakBytesPerSecond()).isCloseTo(1e10, withinPercentage(1));
    assertThat(Ranges.fit(List.of(new Timing(0, 3), new Timing(0, 4))))
        .map(Hockney::sizes)
        .containsExactly(1);
  }

  @Test
  void logGpFindsItsParameters() {
    for (int seed = 0; seed < SEEDS; seed++) {
      List<LogGpSample> samples =
          sweep(bytes -> 0.5 + (double) bytes / 4000, 20, 0.02, seed).stream()
              .map(
                  gap ->
                      new LogGpSample(
                          gap.bytes(), 2 + (double) gap.bytes() / 4000, 0.3, 0.2, gap.micros()))
              .toList();
      LogGp model = LogGp.fit(samples.reversed());
      assertThat(model.latency()).isCloseTo(1.5, withinPercentage(1));
      assertThat(model.gap()).isCloseTo(0.5, withinPercentage(8));
      assertThat(model.stream().microsPerByte()).isCloseTo(1 / 4000.0, withinPercentage(4));
    }
  }

  @Test
  void logGpSaysWhatItCannotKnow() {
    assertThat(Findings.logGp(List.of(new LogGpSample(8, 0.1, 0.08, 0.07, 0.05))).text())
        .contains("the overheads overlap", "-50 ns", "needs larger sizes");
  }

  @Test
  void theTerminalGetsTheRangesOfSweepsOnly() {
    List<Result> rows =
        sweep(FitsTest::twoProtocols, 22, 0, 0).stream()
            .map(at -> Samples.row("latency", "arena", at.bytes(), at.micros()))
            .toList();
    assertThat(Findings.text(Samples.of("", rows, List.of())))
        .isEqualTo(
            """

            # Hockney's model: time = latency + size / peak bandwidth
            # Benchmark         From      To    Fitted  Latency  Peak bandwidth  Half-peak size  Error  Worst
            # latency, arena     1 B  16 KiB  15 of 15     1 us          2 GB/s        1.95 KiB   0.0%   0.0%
            #                 32 KiB   4 MiB    8 of 8    20 us         10 GB/s         195 KiB   0.0%   0.0%
            """);
    assertThat(Findings.text(Samples.of("", rows.subList(0, 3), List.of()))).isEmpty();
  }

  @Test
  void theRecordedEagerLimitPartsEvenASmoothCurve() {
    Map<String, String> limits = Map.of("eager limit", "1024", "eager limit from an arena", "64");
    assertThat(protocols("latency", "array", limits))
        .containsExactly("eager to 1024", "rendezvous to 2048");
    assertThat(protocols("bandwidth", "arena", limits))
        .containsExactly("eager to 64", "rendezvous to 2048");
    assertThat(protocols("latency", "array", Map.of("eager limit", "4096")))
        .containsExactly("eager to 2048");
    assertThat(protocols("put", "array", limits)).containsExactly(" to 2048");
    assertThat(protocols("latency", "array", Map.of("eager limit", "64, 1024")))
        .containsExactly(" to 2048");
  }

  private static List<String> protocols(
      String benchmark, String buffer, Map<String, String> settings) {
    List<Result> rows =
        sweep(FitsTest::twoProtocols, 11, 0, 0).stream()
            .map(at -> Samples.row(benchmark, buffer, at.bytes(), at.micros()))
            .toList();
    return Protocol.of(Curve.of(rows).getFirst(), settings).stream()
        .map(protocol -> protocol.name() + " to " + protocol.ranges().getLast().toBytes())
        .toList();
  }

  private static List<Timing> sweep(
      LongToDoubleFunction micros, int lastPower, double noise, int seed) {
    Random random = new Random(seed);
    return IntStream.rangeClosed(0, lastPower)
        .mapToObj(power -> 1L << power)
        .map(
            bytes ->
                new Timing(
                    bytes, micros.applyAsDouble(bytes) * Math.exp(noise * random.nextGaussian())))
        .toList();
  }
}
