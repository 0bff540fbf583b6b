package io.verbena.launcher.agent;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.launcher.options.ArgumentReader;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RankOptionsTest {
  @Test
  void theCollectorFollowsTheRanksShareOfCores() {
    assertThat(RankOptions.defaults(8, 8, List.of(), Map.of())).contains("-XX:+UseSerialGC");
    assertThat(RankOptions.defaults(2, 8, List.of(), Map.of()))
        .contains("-XX:+UseParallelGC", "-XX:ParallelGCThreads=4");
  }

  @Test
  void givesWayToOptionsInVariables() {
    Map<String, String> variables =
        Map.of("JAVA_TOOL_OPTIONS", "-XX:+UseZGC -XX:MaxRAMPercentage=5 -XX:+UsePerfData");
    assertThat(String.join(" ", RankOptions.defaults(2, 8, List.of(), variables)))
        .doesNotContain("GC", "MaxRAMPercentage", "PerfData");
  }

  @Test
  void percentagesArePlainDecimalsAtTheLargestSize() {
    assertThat(RankOptions.defaults(ArgumentReader.MAXIMUM_RANKS, 2, List.of(), Map.of()))
        .filteredOn(option -> option.contains("Percentage"))
        .hasSize(3)
        .allMatch(option -> option.matches(".*=0\\.\\d+"));
  }
}
