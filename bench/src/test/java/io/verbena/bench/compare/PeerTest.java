package io.verbena.bench.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.bench.Row;
import io.verbena.bench.Timing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a peer's launcher is told, with a script in its place. */
class PeerTest {
  private static final Duration PATIENT = Duration.ofMinutes(3);
  private static final Library OPEN_MPI = new Library("Open MPI", "5.0.1");
  private static final String ANSWERING =
      """
      echo "$* btl=$OMPI_MCA_btl yield=$OMPI_MCA_mpi_yield_when_idle" >>"$0.log"
      for word; do echo "[0] twin-row $word took 1.5 0.0 steady"; done
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Open MPI v4.1.4, package: Debian OpenMPI, ident: 4.1.4 | Open MPI 4.1.4
          MPICH Version:      5.0.2                              | MPICH 5.0.2
          Some2 MPI Library 2021.10 for Linux                    | Some2 MPI Library 2021.10
          something else                                         | MPI of unknown version
          """)
  void namesTheLibrary(String description, String name) {
    assertThat(Library.of("a warning of 1.2\ntwin-library " + description)).hasToString(name);
  }

  @Test
  void aCrowdIsUnboundAndYields() throws Exception {
    int ranks = Runtime.getRuntime().availableProcessors() + 1;

    run(peer(ANSWERING), job("shm", Collections.nCopies(ranks, "here")), Rows.of("barrier", 0));

    assertThat(launches())
        .singleElement()
        .asString()
        .startsWith("-n " + ranks + " --oversubscribe --bind-to none ")
        .endsWith("btl=self,sm yield=1");
  }

  @Test
  void theUsersFlagsReplaceTheUsualOnes() throws Exception {
    run(peer(ANSWERING, "-bind-to", "numa"), job("shm", List.of("here")), Rows.of("barrier", 0));

    assertThat(launches().getFirst()).startsWith("-n 1 --oversubscribe -bind-to numa ");
  }

  @Test
  void threadsGetAJobOfTheirOwnAndWindowsAreLeftOutWhereTheyWouldNotUseTcp() throws Exception {
    Peer peer = peer(ANSWERING);
    Row threads = Rows.of("threadlatency", 8);

    run(peer, job("tcp", List.of("here")), threads, Rows.of("put", 8), Rows.of("latency", 8));

    assertThat(launches())
        .satisfiesExactly(
            plain -> assertThat(plain).contains("--bind-to core", " latency,8,", "btl=self,tcp"),
            threaded -> assertThat(threaded).contains("--bind-to none", " threadlatency,8,"))
        .noneMatch(launch -> launch.contains(" put,"));
    assertThat(peer.figures.has(threads)).isTrue();
    assertThat(peer.figures.caveats).singleElement().asString().contains("no one-sided path");
  }

  @Test
  void ranksGoToVerbenasHosts() throws Exception {
    Row barrier = Rows.of("barrier", 0);

    run(peer(ANSWERING), job("auto", List.of("b", "b", "a")), barrier);

    assertThat(launches().getFirst()).contains("--host b:2,a:1 " + Path.of("").toAbsolutePath());
    assertThatThrownBy(() -> run(peer(ANSWERING), job("auto", List.of("a", "b", "a")), barrier))
        .hasMessageContaining("the same places with --against-flags");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "echo no slots; exit 7 | mpiexec ended with exit code 7",
        "exit 0                | has ended without a figure for barrier"
      })
  void aLauncherThatStartsNothingEndsTheRun(String script, String message) {
    assertThatThrownBy(() -> run(peer(script), job("shm", List.of("here")), Rows.of("barrier", 0)))
        .isInstanceOf(IOException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aSilentProgramIsStopped() throws Exception {
    Commands impatient = new Commands(folder.resolve("log"), Duration.ofMillis(1));

    assertThat(impatient.run(List.of("tail", "-f", "/dev/null"), Map.of()).problem())
        .contains("tail was stopped");
  }

  private Peer peer(String script, String... flags) throws IOException {
    Path launcher = Files.writeString(folder.resolve("mpiexec"), "#!/bin/sh\n" + script);
    assertThat(launcher.toFile().setExecutable(true)).isTrue();
    Twin twin = new Twin(Files.writeString(folder.resolve("twin"), ""), OPEN_MPI);
    return new Peer("Peer", twin, launcher, List.of(flags));
  }

  private static Conditions job(String transport, List<String> hosts) {
    return new Conditions(hosts, transport, true, new Timing(0.01, 0));
  }

  private static void run(Peer peer, Conditions job, Row... rows) throws Exception {
    peer.run(List.of(rows), job, PATIENT, _ -> {});
  }

  private List<String> launches() throws IOException {
    return Files.readAllLines(folder.resolve("mpiexec.log"));
  }
}
