package io.verbena.bench.compare;

import static io.verbena.bench.BufferKind.ARRAY;
import static io.verbena.bench.BufferKind.NATIVE;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.bench.Api;
import io.verbena.bench.Row;
import io.verbena.bench.compare.Figures.Figure;
import io.verbena.bench.results.Ratio;
import io.verbena.bench.results.Ratios;
import java.util.List;
import org.junit.jupiter.api.Test;

class ComparisonTest {
  private static final double NEAR = 40;
  private static final double FAR = 200;
  private static final Row LATENCY = Rows.of("latency", 8);
  private static final Row BARRIER = Rows.of("barrier", 0);

  private final Figures verbena = new Figures("Verbena");
  private final Figures first = new Figures("First");
  private final Figures second = new Figures("A|<b>");

  private static void add(Figures library, Row row, double lineNanos, double... micros) {
    for (double each : micros) {
      library.add(row, new Figure(each, lineNanos, true));
    }
  }

  private Comparison compare(Row... rows) {
    return new Comparison(List.of(rows), verbena, List.of(first, second));
  }

  @Test
  void dividesTheFastestPeersMedianByVerbenasForEachBufferAndApi() {
    Row array = Rows.of("latency", 8, ARRAY, Api.VERBENA);
    Row dialect = Rows.of("latency", 8, ARRAY, Api.MPJ);
    add(verbena, LATENCY, NEAR, 9, 2, 1);
    add(verbena, array, NEAR, 16);
    add(verbena, dialect, NEAR, 5);
    add(verbena, BARRIER, NEAR, 1);
    add(first, LATENCY, NEAR, 1, 23);
    add(first, BARRIER, NEAR, 8);
    second.add(LATENCY, new Figure(4, NEAR, false));

    assertThat(
            RatioTables.of(compare(LATENCY, array, BARRIER, dialect).tables())
                .replaceAll(" +", " "))
        .contains("With a cache line taking 40 ns between the cores:")
        .contains(
            "| Benchmark | Bytes | First | A\\|\\<b> | Verbena, arena | Verbena, array"
                + " | Verbena, array, mpj |")
        .contains(
            """
            | latency | 8 | 12.0 | 4.000 | 2.000 (2.00) | 16.0 (0.25) | 5.000 (0.80) |
            | barrier | 0 | 8.000 | | 1.000 (8.00) | | |

            - Through io.verbena, over 3 rows: geometric mean 1.59, worst 0.25 at latency of 8 bytes, array.
            - Through io.verbena with arena buffers, over 2 rows: geometric mean 4.00, worst 2.00 at latency of 8 bytes, arena.
            - Through io.verbena with array buffers, over 2 rows: geometric mean 1.41, worst 0.25 at latency of 8 bytes, array.
            - Through the MPJ Express dialect, over 1 row: geometric mean 0.80, worst 0.80 at latency of 8 bytes, array.
            - A\\|\\<b> was not always steady in latency of 8 bytes.
            """);
  }

  @Test
  void aKindWithOnlySomeOfTheRowsHasNoMeanOfItsOwn() {
    Row other = Rows.of("latency", 16);
    Row rare = Rows.of("latency", 8, NATIVE, Api.VERBENA);
    List.of(LATENCY, other, rare).forEach(row -> add(verbena, row, 0, 1));
    List.of(LATENCY, other).forEach(row -> add(first, row, 0, 2));

    assertThat(compare(LATENCY, other, rare).tables().getFirst().summary())
        .contains("over 3 rows", "with arena buffers, over 2 rows")
        .doesNotContain("native buffers");
  }

  @Test
  void comparesOnlyFiguresOfLikeDistance() {
    add(verbena, LATENCY, NEAR, 1);
    add(verbena, LATENCY, FAR, 4);
    add(first, LATENCY, NEAR + 10, 8);
    add(first, LATENCY, FAR + 10, 2);
    add(verbena, BARRIER, FAR, 1);
    add(first, BARRIER, FAR, 8);

    List<Ratios> tables = compare(LATENCY, BARRIER).tables();

    assertThat(tables.getFirst().rows()).map(Ratio::value).containsExactly(8.0);
    assertThat(tables.getFirst().summary()).contains("no mean", "only 1 of the 2 rows");
    assertThat(tables.getLast().rows()).map(Ratio::value).containsExactly(0.5, 8.0);
    assertThat(tables.getLast().summary().lines())
        .satisfiesExactly(
            far -> assertThat(far).contains("geometric mean 2.00, worst 0.50"),
            both -> assertThat(both).contains("all distances", "mean 4.00, worst 0.50"));
  }

  @Test
  void aRowHasNoRatioUntilEveryPeerHasRunItAtVerbenasDistance() {
    add(verbena, LATENCY, NEAR, 1);
    add(first, LATENCY, NEAR, 9);
    add(second, LATENCY, FAR, 3);

    assertThat(compare(LATENCY).tables()).isEmpty();
    assertThat(compare(LATENCY).unpaired()).containsExactly(LATENCY);

    add(second, LATENCY, NEAR, 2);

    assertThat(compare(LATENCY).unpaired()).isEmpty();
    assertThat(compare(LATENCY).tables().getFirst().rows()).map(Ratio::value).containsExactly(2.0);
  }

  @Test
  void straysNeitherJoinNorSplitTheDistances() {
    add(verbena, LATENCY, NEAR, 1);
    add(verbena, LATENCY, FAR, 4, 4);
    add(verbena, LATENCY, FAR / 2 + 1, 4);
    add(first, LATENCY, FAR + 10, 8, 8);
    add(first, LATENCY, 50 * FAR, 99);

    assertThat(compare(LATENCY).tables())
        .flatMap(Ratios::rows)
        .map(Ratio::value)
        .containsExactly(2.0);
  }

  @Test
  void judgesWholeJobsApart() {
    Row startUp = Rows.of("startup", 0);
    add(verbena, LATENCY, NEAR, 1);
    add(first, LATENCY, NEAR, 2);
    add(verbena, startUp, 0, 300);
    add(first, startUp, 0, 100);

    assertThat(compare(LATENCY, startUp).tables())
        .map(Ratios::summary)
        .satisfiesExactly(
            timed -> assertThat(timed).contains("over 1 row: geometric mean 2.00"),
            whole -> assertThat(whole).contains("over 1 row: geometric mean 0.33"));
  }
}
