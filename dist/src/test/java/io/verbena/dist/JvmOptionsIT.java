package io.verbena.dist;

import static io.verbena.dist.Launch.job;
import static io.verbena.dist.Launch.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JvmOptionsIT {
  @TempDir Path folder;

  static class Describe {
    static void main() {
      String collector = ManagementFactory.getGarbageCollectorMXBeans().getFirst().getName();
      IO.println((Runtime.getRuntime().maxMemory() >> 20) + " " + collector);
    }
  }

  private static int heapMegabytes(String line) {
    return Integer.parseInt(line.split(" ", -1)[0]);
  }

  @ParameterizedTest
  @ValueSource(ints = {512, 8192})
  void theHeapsOfEightRanksFitTheHost(int megabytes) throws Exception {
    List<String> lines =
        run(folder, job("-n 8 -XX:MaxRAM=" + megabytes + "m", Describe.class)).lines();
    assertThat(lines).hasSize(8);
    assertThat(lines.stream().mapToInt(JvmOptionsIT::heapMegabytes).sum())
        .isBetween(megabytes / 2, megabytes * 3 / 4);
  }

  @ParameterizedTest
  @CsvSource({
    "-XX:+UseG1GC -Xmx32m, 32",
    "-XX:+UseG1GC -XX:MaxRAM=1g -Xms512m, 512",
    "-XX:+UseG1GC -XX:MaxRAM=4g -XX:MaxRAMPercentage=12.5, 512"
  })
  void theUsersOptionsWinWithoutAWarning(String options, int megabytes) throws Exception {
    assertThat(run(folder, job("-n 2 " + options, Describe.class)).lines())
        .hasSize(2)
        .allMatch(line -> line.startsWith(megabytes + " G1"));
  }

  @Test
  void aCollectorMayBeChosenInAVariable() throws Exception {
    Map<String, String> variables = Map.of("JAVA_TOOL_OPTIONS", "-XX:+UseG1GC");
    assertThat(run(folder, variables, job("-n 1", Describe.class)).out()).contains(" G1");
  }
}
