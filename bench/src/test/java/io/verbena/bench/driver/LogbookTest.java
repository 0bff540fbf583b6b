package io.verbena.bench.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.verbena.bench.Api;
import io.verbena.bench.BufferKind;
import io.verbena.bench.Catalogue;
import io.verbena.bench.Dispatch;
import io.verbena.bench.Measurement;
import io.verbena.bench.Row;
import io.verbena.bench.Variant;
import io.verbena.bench.results.Result;
import io.verbena.bench.results.Results;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;

class LogbookTest {
  @Test
  void aRowHasTheMedianOfItsRunsAndThePercentilesOfAllTheirOperations() throws IOException {
    Row row =
        Catalogue.named("latency")
            .row(8, BufferKind.ARENA, new Variant(Api.VERBENA, 0, 0, 0, 0, false));
    Logbook logbook = new Logbook();
    logbook.enter(new Dispatch.Place(List.of("a", "b"), Map.of(), Map.of("transport", "tcp")));
    logbook.enter(row, run(5, 2, true));
    logbook.enter(row, run(1, 950, false));
    logbook.enter(row, run(2, 48, true));

    Results results = logbook.results(null, Map.of("transport", "auto"));
    assertThat(results.label()).isEqualTo("a tcp");
    assertThat(results.machine()).containsEntry("Cache line between the cores", "10 to 50 ns");
    Result result = results.rows().getFirst();
    assertThat(result.micros()).isEqualTo(2);
    assertThat(result.runMicros()).containsExactly(5.0, 1.0, 2.0);
    assertThat(result.steady()).isFalse();
    assertThat(result.percentiles().samples()).isEqualTo(1000);
    assertThat(result.percentiles().p90()).isCloseTo(1, withinPercentage(1));
    assertThat(result.percentiles().p99()).isCloseTo(2, withinPercentage(1));
    assertThat(result.percentiles().p999()).isCloseTo(5, withinPercentage(1));
  }

  /** As it arrives from a job. */
  private static Measurement run(long micros, int operations, boolean steady) throws IOException {
    Histogram picos = Measurement.newHistogram();
    picos.recordValueWithCount(micros * 1_000_000, operations);
    Measurement sent =
        new Measurement((double) micros, 1, steady, 10.0 * micros, picos, Map.of(), List.of());
    Dispatch read = Dispatch.fromLine(new Dispatch.Measured(0, sent).toLine()).orElseThrow();
    return ((Dispatch.Measured) read).measurement();
  }
}
