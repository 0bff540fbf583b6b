package io.verbena.bench.driver;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.bench.Catalogue;
import io.verbena.bench.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class SelectionTest {
  private final List<String> notes = new ArrayList<>();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          latency --sizes 8,1K,2MiB,3b   | 8 1024 2097152 3
          latency -m 0:5                 | 0 1 2 4
          latency:3:300:x10 --sizes 8    | 3 30 300
          latency:1k:1040:+8             | 1024 1032 1040
          allreduce:1:32                 | 8 16 32
          bandwidth --window 32k         | 1 2 4 8 16 32 64 128 256 512 1024 2048 4096 8192 16384 32768
          """)
  void readsSizes(String arguments, String sizes) {
    assertThat(rows(2, arguments)).map(row -> "" + row.bytes()).containsExactly(sizes.split(" "));
  }

  @Test
  void latencySweepsAsOsuDoes() {
    assertThat(rows(2, "latency"))
        .map(Row::bytes)
        .startsWith(1L, 2L)
        .endsWith(4L << 20)
        .hasSize(23);
  }

  @ParameterizedTest
  @CsvSource({
    "osu_bw, bandwidth",
    "osu_mbw_mr, messagerate",
    "osu_latency_mt, threadlatency",
    "osu_ibcast, ibroadcast",
    "osu_neighbor_alltoall, neighbouralltoall",
    "osu_cas_latency, compareswap",
    "PingPong, latency",
    "Reduce_scatter_block, reducescatter"
  })
  void knowsTheNamesOfOtherSuites(String theirs, String ours) {
    assertThat(Catalogue.named(theirs).name()).isEqualTo(ours);
  }

  @Test
  void combinesOptionsWhereTheyApply() {
    assertThat(rows(2, "bandwidth:8 matching barrier -W 1,4 --depth 7 --offset 3 --buffer array"))
        .map(Row::toString)
        .containsExactly(
            "bandwidth of 8 bytes (array, window 1, offset 8)",
            "bandwidth of 8 bytes (array, window 4, offset 8)",
            "matching of 8 bytes (array, depth 7, offset 8)",
            "barrier of 0 bytes");
  }

  @Test
  void theHeadlineRunsThroughEachApiAsFarAsThatGoes() {
    assertThat(rows(2, "headline --api none,openmpi,mpj"))
        .map(Row::toString)
        .contains(
            "echo of 262144 bytes (native)",
            "latency of 4194304 bytes (array, mpj, fresh)",
            "writeall of 4194304 bytes (arena, openmpi)")
        .noneMatch(row -> row.contains("arena, mpj"));
    assertThat(notes.getLast()).contains("MPJ Express", "put, get, fetchadd, fetchop, writeall");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 8, 4096})
  void withNoNamesThereIsSomethingForAnyJob(int ranks) {
    assertThat(rows(ranks, "--api none")).map(row -> row.benchmark().name()).contains("allreduce");
    assertThat(notes).isEmpty();
  }

  private List<Row> rows(int ranks, String arguments) {
    Selection selection = new Selection();
    new CommandLine(selection)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .parseArgs(arguments.split(" "));
    return selection.rows(new Launcher(List.of(), ranks, Map.of(), Map.of()), notes::add);
  }
}
