package io.verbena.parts;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collection;
import org.junit.jupiter.api.Test;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

class PartsTest {
  @Test
  void everyBenchmarkRunsAndPassesItsOwnChecks() throws RunnerException {
    Options brief =
        new OptionsBuilder()
            .forks(0)
            .mode(Mode.SingleShotTime)
            .warmupIterations(0)
            .measurementIterations(1)
            .measurementBatchSize(200)
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT)
            .build();

    Collection<RunResult> results = new Runner(brief).run();

    assertThat(results.stream().map(result -> result.getParams().getBenchmark()).distinct())
        .map(name -> name.replaceAll(".*\\.(\\w+)Benchmark\\..*", "$1"))
        .containsOnly(
            "Ring", "Matching", "Packing", "Reduction", "Registration", "Codec", "SmallMessage");
  }
}
