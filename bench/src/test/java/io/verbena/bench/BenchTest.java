package io.verbena.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.Communicator;
import io.verbena.bench.results.Result;
import io.verbena.testing.TestJob;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The ranks' side of the benchmarks, with the ranks as threads. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BenchTest {
  private static final Timing BRIEF = new Timing(1e-6, 0);

  /** Those that the ranks of a running job measure. */
  private static Stream<Benchmark> benchmarks(int ranks) {
    return Catalogue.ALL.stream()
        .filter(each -> each.mainClass(Api.VERBENA).equals(Bench.class.getName()))
        .filter(each -> each.obstacle(ranks, Api.VERBENA).isEmpty());
  }

  private static Variant variant(int offset, boolean fresh) {
    return new Variant(Api.VERBENA, 3, 2, 5, offset, fresh);
  }

  /** Runs a few steps in place of a measurement, and checks the data. */
  private static class Rehearsal extends Stopwatch {
    Rehearsal(Communicator world) {
      super(world, BRIEF);
      this.world = world;
    }

    final Communicator world;

    @Override
    Measurement measure(Exercise exercise) {
      batch(exercise, 1, 2);
      return Measurement.of(1);
    }

    final void batch(Exercise exercise, int seed, int steps) {
      exercise.prepare(seed);
      world.barrier();
      exercise.repeat(steps);
      world.barrier();
      exercise.verify(seed);
    }
  }

  @ParameterizedTest
  @CsvSource({"2, shm", "2, tcp", "1, shm", "3, shm", "4, shm"})
  void everyBenchmarkMovesItsDataFromEveryKindOfBuffer(int ranks, String transport)
      throws Exception {
    List<Row> rows = new ArrayList<>();
    boolean everyKind = ranks == 2 && transport.equals("shm");
    for (Benchmark benchmark : benchmarks(ranks).toList()) {
      rows.add(benchmark.row(0, BufferKind.ARENA, variant(0, false)));
      rows.add(benchmark.row(70_001, BufferKind.ARENA, variant(3, false)));
      for (BufferKind kind : everyKind ? BufferKind.values() : new BufferKind[0]) {
        rows.add(benchmark.row(1024, kind, variant(3, true)));
        rows.add(benchmark.row(1001, kind, variant(3, false)));
      }
    }
    List<Row> done = new ArrayList<>();
    TestJob.of(ranks)
        .with("--transport", transport)
        .run(
            world -> {
              Stopwatch rehearsal = new Rehearsal(world);
              for (Row row : rows.stream().distinct().toList()) {
                Workbench bench = new Workbench(world, new OwnCalls(world), row);
                row.benchmark().measure(bench, rehearsal);
                bench.release();
                if (world.rank() == 0) {
                  done.add(Row.fromWord(row.toWord()));
                }
              }
            });
    assertThat(done).isNotEmpty().hasSameElementsAs(rows);
  }

  /** These move nothing but their turns. */
  static Stream<Benchmark> thoseWithData() {
    return benchmarks(2).filter(each -> !each.name().matches(".*barrier|cacheline"));
  }

  @ParameterizedTest
  @MethodSource("thoseWithData")
  void failsABatchThatMovedNothing(Benchmark benchmark) {
    Row row = benchmark.row(64, BufferKind.ARRAY, variant(0, false));
    assertThatThrownBy(
            () ->
                TestJob.of(2)
                    .run(
                        world ->
                            benchmark.measure(
                                new Workbench(world, new OwnCalls(world), row),
                                new Rehearsal(world) {
                                  @Override
                                  Measurement measure(Exercise exercise) {
                                    batch(exercise, 1, 1);
                                    // A target counts the steps, and its own move nothing.
                                    boolean counts =
                                        exercise instanceof OneSided side && !side.leads;
                                    batch(exercise, 2, counts ? 1 : 0);
                                    return Measurement.of(1);
                                  }
                                })))
        .hasMessageContaining(row + ": wrong data");
  }

  @ParameterizedTest
  @CsvSource({
    "latency, false",
    "latency, true",
    "multilatency, true",
    "threadlatency, false",
    "echo, false",
    "bandwidth, false",
    "bibandwidth, true",
    "matching, false",
    "allgather, true",
    "pairs, false"
  })
  void oneCorruptedBitFailsTheRun(String name, boolean fresh) throws Exception {
    Row row = Catalogue.named(name).row(1001, BufferKind.ARRAY, variant(0, fresh));
    assertThatThrownBy(() -> run(2, BRIEF, CorruptingCalls::new, row))
        .hasMessageContaining(row + ": wrong data");
  }

  @Test
  void timesSingleOperationsApartFromTheBatch() throws Exception {
    List<Dispatch> told = run(2, new Timing(1e-6, 40), OwnCalls::new, row("latency"));

    Dispatch.Place place = (Dispatch.Place) told.getFirst();
    assertThat(place.hosts()).hasSize(2);
    assertThat(place.machine()).containsKeys("Cores", "Memory", "Java", "Reading the clock");
    assertThat(place.settings())
        .containsEntry("transport", "shm")
        .containsKeys("eager limit", "frame size");
    Measurement latency = measurement(told.getLast());
    assertThat(latency.micros()).isPositive();
    assertThat(latency.warmUpSeconds()).isPositive();
    assertThat(latency.picos().getTotalCount()).isEqualTo(2 * 40);
  }

  @Test
  void givesTheFiguresOfModelsAndOfOverlap() throws Exception {
    List<Dispatch> told = run(2, BRIEF, OwnCalls::new, row("loggp"), row("iallreduce"));

    Measurement logGp = measurement(told.get(1));
    assertThat(Overheads.sample(8, logGp.micros(), logGp.extras())).isPresent();
    assertThat(measurement(told.get(2)).extras())
        .containsKeys(Result.PURE_MICROS, Result.COMPUTE_MICROS, Result.OVERLAP_PERCENT);
  }

  @ParameterizedTest
  @CsvSource({"10, 10, 10, 100", "10, 10, 17.5, 25", "10, 12, 25, 0", "10, 10, 9, 100"})
  void overlapIsTheShareOfTheCallThatComputingHid(
      double pure, double compute, double both, double percent) {
    assertThat(Overlap.percent(pure, compute, both)).isEqualTo(percent);
  }

  @Test
  void timesEveryPairOnce() throws Exception {
    List<List<Double>> pairs =
        measurement(run(3, BRIEF, OwnCalls::new, row("pairs")).getLast()).pairs();

    assertThat(pairs.stream().map(times -> times.stream().map(Math::signum).toList()))
        .containsExactly(List.of(0.0, 1.0, 1.0), List.of(0.0, 0.0, 1.0), List.of(0.0, 0.0, 0.0));
  }

  private static Row row(String name) {
    return Catalogue.named(name).row(8, BufferKind.ARENA, variant(0, false));
  }

  private static Measurement measurement(Dispatch dispatch) {
    return ((Dispatch.Measured) dispatch).measurement();
  }

  private static List<Dispatch> run(
      int ranks, Timing timing, Function<Communicator, OwnCalls> calls, Row... rows)
      throws Exception {
    List<String> arguments = new ArrayList<>(List.of(Bench.START, timing.toWord()));
    Stream.of(rows).map(Row::toWord).forEach(arguments::add);
    List<Dispatch> told = new ArrayList<>();
    TestJob.of(ranks).run(world -> Bench.run(world, calls.apply(world), arguments, told::add));
    return told;
  }
}
