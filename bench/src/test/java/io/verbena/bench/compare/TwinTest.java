package io.verbena.bench.compare;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.bench.Api;
import io.verbena.bench.Benchmark;
import io.verbena.bench.BufferKind;
import io.verbena.bench.Catalogue;
import io.verbena.bench.Row;
import io.verbena.bench.Timing;
import io.verbena.bench.Variant;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** The C twin on MPICH, with batches too short to mean anything. */
@Tag("slow")
@DisabledIfEnvironmentVariable(named = "WITHOUT_MPICH", matches = ".+")
class TwinTest {
  private static final Conditions PAIR =
      new Conditions(List.of("here", "here"), "shm", true, new Timing(1e-6, 1));

  private static Twin twin;

  private final List<String> notes = new ArrayList<>();

  @BeforeAll
  static void buildWithoutAWarning(@TempDir Path folder) throws Exception {
    Path compiler =
        Files.writeString(
            folder.resolve("mpicc"),
            """
            #!/bin/sh
            exec mpicc.mpich -Wall -Wextra -Wshadow -Werror src/test/c/corrupt.c "$@"
            """);
    assertThat(compiler.toFile().setExecutable(true)).isTrue();
    twin = Twin.build(compiler);
  }

  private Peer run(List<Row> rows, String... flags) throws Exception {
    Peer peer = new Peer("MPICH", twin, Path.of("mpiexec.mpich"), List.of(flags));
    peer.run(rows, PAIR, Duration.ofMinutes(3), notes::add);
    return peer;
  }

  private static Stream<Row> rowsOf(Benchmark benchmark) {
    return Stream.of(
        benchmark.row(1024, BufferKind.ARENA, new Variant(Api.VERBENA, 3, 2, 5, 0, false)),
        benchmark.row(1001, BufferKind.ARENA, new Variant(Api.VERBENA, 3, 2, 5, 3, true)));
  }

  @Test
  void hasEveryBenchmarkThatItIsSaidToHave() throws Exception {
    List<Row> rows =
        Catalogue.ALL.stream().flatMap(TwinTest::rowsOf).filter(Twin::has).distinct().toList();

    Peer peer = run(rows);

    assertThat(twin.library().product()).isEqualTo("MPICH");
    assertThat(notes).isEmpty();
    assertThat(rows).hasSizeGreaterThan(100).allMatch(peer.figures::has);
  }

  @Test
  void wrongDataFailsThatBenchmarkAlone() throws Exception {
    List<Row> spoilt =
        List.of(
            Rows.of("latency", 1001),
            Rows.of("latency", 16),
            Rows.of("allreduce", 64),
            Rows.of("jacobi", 4096),
            Rows.of("cg", 4096));
    Row sound = Rows.of("put", 8);

    Peer peer =
        run(Stream.concat(spoilt.stream(), Stream.of(sound)).toList(), "-genv", "CORRUPT", "1");

    assertThat(notes).hasSize(4);
    assertThat(notes.getFirst()).startsWith("MPICH has failed in latency of 1001 bytes");
    assertThat(spoilt).noneMatch(peer.figures::has);
    assertThat(peer.figures.has(sound)).isTrue();
    assertThat(peer.hasFailed()).isTrue();
  }
}
