package io.verbena.bench.driver;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.bench.CorruptingCalls;
import io.verbena.bench.results.Json;
import io.verbena.bench.results.Result;
import io.verbena.bench.results.Results;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DriverTest {
  /** A driver that started it would fail with 1, so any other exit code proves that none did. */
  private static final List<String> NO_JOB = List.of("no such launcher");

  @TempDir Path folder;

  private record Outcome(int exitCode, String out, String error) {}

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2   | latnecy                     | is not a benchmark; the benchmarks are latency, multilatency,
          3   | osu_latency                 | latency needs exactly 2 ranks, but the job has 3
          3   | messagerate                 | messagerate needs an even number of ranks, but the job has 3
          3   | onesided                    | put needs exactly 2 ranks
          1   | memory                      | memory needs at least 2 ranks
          257 | pairs                       | pairs needs 2 to 256 ranks
          2   | --sizes 8,big               | is not a number such as 8, 64k or 4m
          2   | latency:4m:1k               | the range 4m:1k runs backwards
          2   | --sizes 1:1k:x1             | the step of --sizes is 1, but must be from 2
          2   | --sizes 1:1k:4              | is not a step such as x4 or +1k
          2   | --sizes 0:1g:+1             | --sizes has more than 4096 values
          2   | --sizes 99999999999999999999 | but must be from 0 to 1073741824
          2   | all --sizes 0:1k:+1         | more than 4096 rows
          2   | bandwidth --sizes 17m       | bandwidth takes sizes up to 16777216
          4   | gather:1g                   | gather takes sizes up to 268435456
          2   | bandwidth --window 0        | --window is 0, but must be from 1 to 32768
          2   | latency --depth 8           | --depth changes none of these benchmarks; it is for matching
          2   | put --data fresh            | --data changes none of these benchmarks
          2   | put --api mpj               | put is not measured through the MPJ Express dialect
          2   | --api mpj --buffer arena    | the MPJ Express dialect takes array
          2   | --api c                     | is not none, openmpi or mpj
          2   | --buffer stack              | --buffer
          2   | --batch-ms NaN              | must be from 0.001 to 10000
          2   | --runs 0                    | --runs is 0, but must be from 1
          2   | --colour red                | Unknown option
          2   | -o HERE/no/r.json           | no/r.json: no such file or folder
          2   | --report HERE               | cannot write
          2   | -o HERE/r --report HERE/./r | is named for two outputs
          2   | --overlay HERE/r.json       | --overlay needs --report or --plots
          2   | --load HERE/r.json          | r.json
          2   | --load HERE/r.json latency  | --load measures nothing
          2   | put --against no-mpicc      | such as mpicc, but there is no program 'no-mpicc' on the PATH
          2   | put --against HERE          | such as mpicc, but there is no program
          2   | --against-flags -x          | --against-flags must follow an --against
          2   | objects --against mpicc     | there is no C twin of objects
          2   | --format markdown           | needs a run with --against
          2   | latency --against false --against-launcher true | cannot build the C twin
          """)
  void explainsAMistakeBeforeAnyJob(int ranks, String arguments, String message) throws Exception {
    Outcome outcome = bench(NO_JOB, ranks, arguments);

    assertThat(outcome.exitCode).isEqualTo(2);
    assertThat(outcome.error).containsOnlyOnce("verbena bench: ").contains(message);
    assertThat(outcome.out).isEmpty();
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aCorruptedTransferFailsTheRunAndKeepsTheRowsBefore() throws Exception {
    List<String> corrupting =
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "--enable-native-access=ALL-UNNAMED",
            "-cp",
            System.getProperty("java.class.path"),
            CorruptingCalls.class.getName());
    Outcome outcome =
        bench(corrupting, 2, "latency:8,1001,16 --buffer array --batch-ms 0.001 -o HERE/r.json");

    assertThat(outcome.exitCode).isOne();
    assertThat(outcome.error)
        .contains("latency of 1001 bytes (array): wrong data at byte 8")
        .contains("before it had measured latency of 1001 bytes");
    assertThat(outcome.out).containsPattern("(?m)^8 ").doesNotContainPattern("(?m)^1001 ");
    Results saved = Json.parse(Files.readString(folder.resolve("r.json")));
    assertThat(saved.rows()).map(Result::bytes).containsExactly(8L);
    assertThat(saved.settings()).containsKey("incomplete");

    Outcome loaded =
        bench(
            NO_JOB,
            2,
            "--load HERE/r.json --label again --format csv --overlay HERE/r.json"
                + " --report HERE/r.html --plots HERE/plots");
    assertThat(loaded.exitCode).as(loaded.error).isZero();
    assertThat(loaded.out).startsWith("benchmark,").contains("again").hasLineCount(2);
    assertThat(folder.resolve("r.html")).content().contains("again", saved.label());
  }

  @Test
  void aRunThatMeasuredNothingLeavesAnOlderFileAlone() throws Exception {
    Path older = Files.writeString(folder.resolve("r.csv"), "older");

    assertThat(bench(NO_JOB, 2, "latency -o HERE/r.csv").exitCode).isOne();
    assertThat(older).hasContent("older");
  }

  private Outcome bench(List<String> run, int ranks, String arguments) throws InterruptedException {
    StringWriter out = new StringWriter();
    StringWriter error = new StringWriter();
    Launcher launcher = new Launcher(run, ranks, Map.of(), Map.of());
    List<String> words =
        Stream.of(arguments.split(" "))
            .map(word -> word.replace("HERE", folder.toString()))
            .toList();
    int exitCode =
        new Driver(launcher, new PrintWriter(out), new PrintWriter(error)).execute(words, "");
    return new Outcome(exitCode, out.toString(), error.toString());
  }
}
