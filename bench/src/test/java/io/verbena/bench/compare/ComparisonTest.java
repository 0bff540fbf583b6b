package io.verbena.bench.compare;

import static io.verbena.bench.BufferKind.ARENA;
import static io.verbena.bench.BufferKind.ARRAY;
import static io.verbena.bench.Family.COLLECTIVES;
import static io.verbena.bench.Family.MESSAGES;
import static io.verbena.bench.Family.ONE_SIDED;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.bench.Benchmark;
import io.verbena.bench.Row;
import java.util.List;
import org.junit.jupiter.api.Test;

class ComparisonTest {
  private static Figures figures(String name) {
    return new Figures(name, /* oneSided= */ true);
  }

  @Test
  void dividesTheFastestPeersMedianByVerbenas() {
    Figures verbena =
        figures("Verbena")
            .add("benchmark bytes buffer us/op warm-up-s heap-B/op\nlatency 8 arena 9.0 0.5 0.0")
            .add("latency 8 arena 2.0 1.5 0.0\nlatency 8 array 100.0 0.1 0.0")
            .add("latency 8 arena 1.0 0.7 0.0");
    Figures slow = figures("Slow").add("latency 8 malloc 1 0 -\nlatency 8 malloc 23 0 -");
    Figures fast = figures("Fast").add("a warning\nlatency 8 malloc 5.0 0.0 - unsteady");
    Figures absent = figures("Absent").add("latency 16 malloc 0.1 0.0 -");

    String table =
        new Comparison(verbena, List.of(slow, fast, absent))
            .table(List.of(new Row(Benchmark.LATENCY, 8, ARENA)));

    assertThat(table)
        .isEqualTo(
            """
            | Benchmark | Bytes | Buffer | Verbena | Slow | Fast | Absent | Ratio | Warm-up, s |
            | --- | ---: | --- | ---: | ---: | ---: | ---: | ---: | ---: |
            | latency | 8 | arena | 2.000 | 12.0 | ~5.000 |  | 2.50 | 0.7 |
            """);
  }

  @Test
  void comparesOnlyFiguresTakenAtLikeDistances() {
    Figures verbena =
        figures("Verbena").add("latency 8 arena 1 0 0 50ns\nlatency 8 arena 4 0 0 230ns");
    Figures peer = figures("Peer").add("latency 8 malloc 3 0 - 60ns\nlatency 8 malloc 2 0 - 210ns");
    Row row = new Row(Benchmark.LATENCY, 8, ARENA);

    List<Comparison> parts = new Comparison(verbena, List.of(peer)).byDistance();

    assertThat(parts).map(part -> part.ratio(row)).containsExactly(3.0, 0.5);
    assertThat(parts.getFirst().byDistance()).hasSize(1);
  }

  @Test
  void averagesTheJudgedRowsAlone() {
    Figures verbena = figures("Verbena").add("barrier 0 arena 1000 0 0");
    Figures peer = figures("Peer").add("barrier 0 malloc 1 0 -");
    // Six ratios of 4 and one of 1/32: their product is 2 to the 7th.
    for (Row row : Transport.TCP.judgedRows(ARENA, MESSAGES, 2)) {
      String start = row.benchmark() + " " + row.bytes();
      verbena.add(start + " arena " + (row.benchmark() == Benchmark.LATENCY ? 128 : 1) + " 0 0");
      peer.add(start + " malloc 4 0 -");
    }
    Comparison comparison = new Comparison(verbena, List.of(peer));

    assertThat(comparison.summary(Transport.TCP.judgedRows(ARENA, MESSAGES, 2), "judged rows"))
        .endsWith(
            "7 judged rows: geometric mean 2.00, minimum 0.03 at latency of 8 bytes (arena).");
    assertThat(comparison.summary(Transport.TCP.judgedRows(ARRAY, MESSAGES, 2), "judged rows"))
        .contains("no mean", "0 of the 7");
  }

  @Test
  void averagesOneSidedRowsOverThePeersThatHaveThem() {
    Figures verbena = figures("Verbena");
    Figures peer = figures("Peer");
    for (Row row : Transport.TCP.judgedRows(ARRAY, ONE_SIDED, 2)) {
      verbena.add(row.benchmark() + " 8 " + row.kind() + " 2 0 0");
      peer.add(row.benchmark() + " 8 malloc 3 0 -");
    }
    Figures exempt = new Figures("Exempt", /* oneSided= */ false);

    assertThat(
            new Comparison(verbena, List.of(peer, exempt))
                .summary(Transport.TCP.judgedRows(ARRAY, ONE_SIDED, 2), "judged one-sided rows"))
        .contains("4 judged one-sided rows: geometric mean 1.50");
    assertThat(
            new Comparison(verbena, List.of(peer, figures("Absent")))
                .summary(Transport.TCP.judgedRows(ARRAY, ONE_SIDED, 2), "judged one-sided rows"))
        .contains("no mean");
  }

  @Test
  void judgesEchoWithEveryKindInSharedMemory() {
    assertThat(Transport.SHM.judgedRows(ARRAY, MESSAGES, 2))
        .map(row -> row.benchmark() + " " + row.bytes() + " " + row.kind())
        .containsExactly(
            "latency 8 array",
            "latency 1024 array",
            "fresh 16384 array",
            "fresh 262144 array",
            "fresh 4194304 array",
            "echo 262144 arena",
            "echo 262144 native",
            "echo 262144 array",
            "echo 4194304 arena",
            "echo 4194304 array",
            "stream 8 array",
            "stream 65536 array",
            "strided 262144 array",
            "matching 8 array");
  }

  @Test
  void judgesCollectivesByTransportAndRankCount() {
    assertThat(collectives(Transport.SHM, 2))
        .isEqualTo(
            "[barrier 0, broadcast 1048576, alltoall 65536,"
                + " allreduce 8, allreduce 65536, allreduce 4194304]");
    assertThat(collectives(Transport.SHM, 8))
        .isEqualTo("[barrier 0, broadcast 1048576, alltoall 1024, allreduce 8, allreduce 1048576]");
    assertThat(collectives(Transport.TCP, 2)).isEqualTo("[allreduce 8, allreduce 4194304]");
    assertThat(collectives(Transport.SHM, 3)).isEqualTo("[]");
  }

  private static String collectives(Transport transport, int ranks) {
    return transport.judgedRows(ARRAY, COLLECTIVES, ranks).stream()
        .map(row -> row.benchmark() + " " + row.bytes())
        .toList()
        .toString();
  }
}
