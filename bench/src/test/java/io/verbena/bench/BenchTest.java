package io.verbena.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.Mpi;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BenchTest {
  private record Outcome(int exitCode, String text) {}

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void runsEveryBenchmarkWithEveryKindOfBuffer(String transport) {
    Outcome outcome =
        bench(2, transport, "--sizes 0,1k,20001 --buffer arena,native,array --batch-ms 0.01");

    assertThat(outcome.exitCode).isZero();
    for (Benchmark benchmark : Benchmark.values()) {
      int rows =
          switch (benchmark) {
            case BARRIER, FETCHADD -> 1;
            case MATCHING, FETCHOP -> 3;
            default -> benchmark.family() == Family.FILES ? 0 : 9;
          };
      assertThat(outcome.text.lines().filter(line -> line.startsWith(benchmark + " ")))
          .hasSize(rows);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void runsCollectivesOnAnyRankCount(int ranks) {
    Outcome outcome = bench(ranks, "shm", "collectives --sizes 1001 --batch-ms 0.01");

    assertThat(outcome.exitCode).isZero();
    assertThat(outcome.text)
        .containsPattern("alltoallv +1001 array")
        .containsPattern("reducescatter +1000 arena")
        .hasLineCount(30);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2 | latnecy            | is not a benchmark; the benchmarks are latency, fresh,
          3 | echo               | echo needs exactly 2 ranks, but the job has 3
          1 | memory             | memory needs at least 2 ranks
          2 | --sizes 8,big      | is not a size such as 8, 64k or 4m
          2 | stream --sizes 17m | stream takes sizes up to 16777216, not 17825792
          4 | gather --sizes 1g  | gather takes sizes up to 268435456, not 1073741824
          2 | --buffer heap      | --buffer
          2 | --batch-ms 0       | must be above 0
          """)
  void explainsAMistakeOnce(int ranks, String arguments, String message) {
    Outcome outcome = bench(ranks, "shm", arguments);

    assertThat(outcome.exitCode).isEqualTo(2);
    assertThat(outcome.text).containsOnlyOnce("verbena bench: ").contains(message);
  }

  /** Fresh is left out because its steps check themselves, and the barrier moves nothing. */
  @ParameterizedTest
  @EnumSource(
      to = "LOCKPUT",
      mode = EnumSource.Mode.EXCLUDE,
      names = {"FRESH", "BARRIER"})
  void failsABatchThatMovedNothing(Benchmark benchmark) {
    assertThatThrownBy(
            () ->
                Mpi.runInThreads(
                    2,
                    Map.of(),
                    world -> {
                      Row row = benchmark.rows(List.of(8L), List.of(BufferKind.ARRAY)).getFirst();
                      Exercise exercise = benchmark.open(new Workbench(world, row));
                      exercise.prepare(1);
                      exercise.step();
                      exercise.verify(1);
                      exercise.prepare(2);
                      // A target counts the steps, and its own move nothing.
                      if (benchmark.isOneSided() && world.rank() == 1) {
                        exercise.step();
                      }
                      exercise.verify(2);
                    }))
        .hasMessageContainingAll(benchmark + " of 8 bytes", "wrong data");
  }

  @ParameterizedTest
  @EnumSource(from = "WRITEALL")
  void checksWhatAFileBenchmarkMoved(Benchmark benchmark) {
    Mpi.runInThreads(
        3,
        Map.of(),
        world -> {
          for (Row row : benchmark.rows(List.of(70_001L), List.of())) {
            Workbench bench = new Workbench(world, row);
            Exercise exercise = benchmark.open(bench);
            exercise.prepare(1);
            world.barrier();
            exercise.step();
            world.barrier();
            exercise.verify(1);
            exercise.prepare(2);
            assertThatThrownBy(() -> exercise.verify(2)).hasMessageContaining("wrong data");
            bench.release();
          }
        });
  }

  private static Outcome bench(int ranks, String transport, String arguments) {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    PrintStream out = new PrintStream(text, true, UTF_8);
    AtomicInteger exitCode = new AtomicInteger();
    Mpi.runInThreads(
        ranks,
        Map.of("--transport", transport),
        world ->
            exitCode.addAndGet(
                Bench.run(world, new OwnCalls(world), arguments.split(" ", -1), out, out)));
    return new Outcome(exitCode.get(), text.toString(UTF_8));
  }
}
