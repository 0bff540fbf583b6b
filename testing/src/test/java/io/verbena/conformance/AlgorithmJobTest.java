package io.verbena.conformance;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.Communicator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Forces each algorithm of each collective. A plan is the same over every transport. */
class AlgorithmJobTest {
  /** A collective, then its algorithms. */
  private static final List<List<String>> NAMES =
      """
      barrier dissemination binomial k-nomial linear two-level direct
      broadcast binomial k-nomial linear chain binary-tree scatter-allgather two-level direct
      reduce binomial k-nomial linear chain binary-tree rabenseifner two-level direct
      allreduce recursive-doubling rabenseifner ring binomial linear binary-tree two-level direct
      scan recursive-doubling chain direct
      exscan recursive-doubling chain direct
      gather binomial k-nomial linear
      scatter binomial k-nomial linear
      allgather bruck ring linear two-level direct
      alltoall bruck pairwise linear direct
      reduce-scatter recursive-halving pairwise binomial direct
      """
          .lines()
          .map(line -> List.of(line.split(" ")))
          .toList();

  private static final List<Collective> VECTORS =
      List.of(
          Collective.BROADCAST,
          Collective.REDUCE,
          Collective.ALL_REDUCE,
          Collective.SCAN,
          Collective.EXCLUSIVE_SCAN);

  /**
   * Counted from the end, all that are direct fall in one job, and all of two levels in the next.
   */
  static Stream<String> settings() {
    int jobs = NAMES.stream().mapToInt(row -> row.size() - 1).max().orElseThrow();
    return IntStream.range(0, jobs)
        .mapToObj(
            job ->
                NAMES.stream()
                    .map(row -> row.getFirst() + "=" + row.reversed().get(job % (row.size() - 1)))
                    .collect(Collectors.joining(",")));
  }

  @ParameterizedTest
  @MethodSource("settings")
  void givesTheRightResults(String setting) throws Exception {
    String hosts = setting.contains("broadcast=two-level") ? "3" : "auto";
    Watchdog.job(6)
        .with("--algorithms", setting)
        .with("--simulated-hosts", hosts)
        .run(AlgorithmJobTest::check);
  }

  private static void check(Communicator world) throws Exception {
    CollectiveTrial.sweep(world, Collective.of(world), 0, 0, 8, 24, 61, 1000, 4104, 70_008);
    CollectiveTrial.sweep(world, VECTORS, 200, 600_008);
    UserOpCases.structsCombineInRankOrder(world);
    BarrierCases.holdsAllUntilTheLastEnters(world, Form.BLOCKING);
  }

  @Test
  void aWrongNameIsRefusedWithAllThatAreTested() {
    expectRefusal("bcast=binomial", NAMES.stream().map(List::getFirst).toList());
    for (List<String> row : NAMES) {
      expectRefusal(row.getFirst() + "=fastest", row.subList(1, row.size()));
    }
  }

  private static void expectRefusal(String setting, List<String> names) {
    assertThatThrownBy(
            () -> Watchdog.job(1).with("--algorithms", setting).run(Communicator::barrier))
        .hasStackTraceContaining("choose from " + names);
  }
}
