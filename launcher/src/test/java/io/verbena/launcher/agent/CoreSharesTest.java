package io.verbena.launcher.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CoreSharesTest {
  private static List<BitSet> sets(String lists) {
    return Stream.of(lists.split(" ", -1)).map(CoreShares::parseList).toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0,4 1,5 2,6 3,7 | 2 | 0-1,4-5 2-3,6-7
          0,4 1,5 2,6 3,7 | 3 | 0,4 1,5 2-3,6-7
          0,4 1,5 2,6 3,7 | 4 | 0,4 1,5 2,6 3,7
          0,4 1,5 2,6 3,7 | 5 | 0 4 1,5 2,6 3,7
          0 1 2-3         | 4 | 0 1 2 3
          0 1             | 5 | 0 1 0 1 0
          """)
  void dealsOutWholeCoresFirst(String cores, int ranks, String shares) {
    assertThat(CoreShares.divide(sets(cores), ranks)).isEqualTo(sets(shares));
  }

  @Test
  void groupsAllowedThreadsByCoreAndSocket(@TempDir Path folder) throws IOException {
    for (int cpu = 0; cpu < 8; cpu++) {
      Path topology = Files.createDirectories(folder.resolve("cpu" + cpu, "topology"));
      Files.writeString(topology.resolve("thread_siblings_list"), cpu % 4 + "," + (cpu % 4 + 4));
      Files.writeString(topology.resolve("physical_package_id"), cpu % 2 + "\n");
    }
    assertThat(CoreShares.cores(CoreShares.parseList("0-6"), folder))
        .isEqualTo(sets("0,4 2,6 1,5 3"));
  }
}
