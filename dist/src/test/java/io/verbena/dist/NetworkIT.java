package io.verbena.dist;

import static io.verbena.dist.Launch.concat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.verbena.Communicator;
import io.verbena.Mpi;
import io.verbena.MpiException;
import io.verbena.Op;
import io.verbena.Span;
import io.verbena.dist.Launch.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** The transports between hosts, which are network namespaces. */
@Tag("slow")
@DisabledIfEnvironmentVariable(named = "WITHOUT_HOSTS", matches = ".+")
class NetworkIT {
  @TempDir Path folder;

  private static List<String> withHosts(String options, List<String> command) {
    String rig = Launch.ROOT.resolve("tools/with-hosts").toString();
    return concat(concat(List.of(rig), List.of(options.split(" "))), command);
  }

  /** Both wait for most of half a minute, so they do that together. */
  @Test
  void aCutIsNoticedAndNothingElseIsTakenForOne() throws Exception {
    List<String> transports =
        Launch.whyWithout("DEBIAN_UCX").isEmpty() ? List.of("tcp", "ucx") : List.of("tcp");
    List<String> weather = concat(Outpost.java(Weather.class), transports);
    try (Launch running =
        new Launch(
            folder, Map.of("UCX_TLS", "tcp"), withHosts("--second --docker --ipv6 4", weather))) {
      if (Launch.whyWithout("MPICH").isEmpty()) {
        cutAJobThatHasNoLauncher();
      }
      Result result = running.finish();
      assertThat(result.exitCode()).as(result.error()).isZero();
      assertThat(result.out()).startsWith("every cut was noticed");
    }
  }

  /** Hydra itself notices nothing, and one rank's output is cut off too, so they leave files. */
  private void cutAJobThatHasNoLauncher() throws Exception {
    List<String> hydra = List.of("mpiexec.hydra", "-hosts", "host1,host2", "-n", "2");
    try (Launch job = new Launch(folder, withHosts("2", concat(hydra, Outpost.java(Cut.class))))) {
      for (int rank = 0; rank < 2; rank++) {
        Path verdict = folder.resolve("verdict" + rank);
        Launch.await("a verdict", () -> verdict.toFile().length() > 0 || !job.process.isAlive());
        assertThat(Files.readString(verdict))
            .matches("[12]\\d s: PEER_LOST .*rank %d .*no longer answers.*".formatted(1 - rank));
      }
    }
  }

  static final class Cut {
    static void main() throws Exception {
      Communicator world = Mpi.init().world();
      Span data = Span.of(new byte[1000]);
      world.barrier();
      if (world.rank() == 1) {
        world.send(data, 0, 0);
      } else {
        world.receive(data, 1, 0);
        Outpost.outputOf("sh", "-c", Outpost.dropping(""));
      }
      Instant start = Instant.now();
      try {
        // Rank 0's message is never acknowledged, and rank 1 has nothing in flight.
        if (world.rank() == 0) {
          world.send(data, 1, 0);
        }
        world.receive(data, 1 - world.rank(), 0);
      } catch (MpiException e) {
        long seconds = Duration.between(start, Instant.now()).toSeconds();
        Files.writeString(
            Path.of("verdict" + world.rank()), seconds + " s: " + e.kind() + " " + e.getMessage());
      }
      Rank.sleepForEver();
    }
  }

  /** Sums over all, before and after a line of input if there is an argument. */
  static final class Sum {
    static void main(String[] arguments) {
      Mpi.run(
          world -> {
            long sum = world.allReduceLong(world.rank(), Op.SUM);
            if (world.rank() == 0 && arguments.length > 0) {
              IO.println("waiting");
              IO.readln();
            }
            sum += world.allReduceLong(world.rank(), Op.SUM);
            if (world.rank() == 0) {
              IO.println("sum " + sum);
            }
          });
    }
  }

  private Result across(String hosts, String options) throws Exception {
    return Launch.run(folder, withHosts(hosts + " 2", Launch.job(options, Sum.class)));
  }

  @Test
  void aJobFindsItsNetworkOrSaysWhyNot() throws Exception {
    assertThat(across("--ipv6-only --docker", "-n 3 -H host1:2,host2").lines())
        .containsExactly("sum 6");
    assertThat(across("--second", "-n 2 -H host1,host2 -iface ib0").error())
        .contains("--iface ib0 matches no interface", "eth1 198.51.100.");
    if (Launch.whyWithout("DEBIAN_UCX").isEmpty()) {
      String overUcx = "-n 2 -H host1,host2 --transport ucx";
      across("--second", overUcx).expectFailure("Name a trusted network with --iface");
      assertThat(across("--docker", overUcx + " -iface 192.0.2.0/24").lines())
          .containsExactly("sum 2");
    }
  }

  /** It prints how many things of each kind it has tried, and any that gave way. */
  private static final String INTRUDER =
      """
      memory=0 ports=0
      for file in $1; do
        [[ $file != */fd/* ]] || memory=$((memory + 1))
        if (exec 3<"$file") 2>/dev/null; then echo "opened $file"; fi
      done
      for address in $(ss -Hltn | awk '{ print $4 }'); do
        ports=$((ports + 1))
        [[ $address == *127.0.0.1* ]] || echo "found $address"
        for words in '' '\\x7f\\xff\\xff\\xff' "$(seq 100)"; do
          for turn in $(seq 40); do
            exec {line}<>"/dev/tcp/127.0.0.1/${address##*:}"
            (printf "$words" >&$line) 2>/dev/null
          done
        done
      done
      echo "$((memory > 0)) $ports"
      exec sleep 600
      """;

  /** What the job's own user can open, and the secret if a command line shows it. */
  private static final String LOOT =
      """
      for pid in $(pgrep --exact java); do
        find /proc/$pid/fd -lname '/memfd:*'
        echo /proc/$pid/environ /proc/$pid/mem
        tr '\\0' '\\n' </proc/$pid/environ | sed -n 's/^VERBENA_JOB_SECRET=//p' |
          while read -r secret; do ! pgrep --full "$secret" || exit 1; done || exit 1
      done
      """;

  @Test
  void anotherUserOpensNothingAndCannotHoldUpTheJob() throws Exception {
    assumeTrue(System.getProperty("user.name").equals("root"), "only root can be another user");
    List<String> command = Launch.job("-n 3 --simulated-hosts 2", Sum.class, "wait");
    // On the front, so that all the sockets that it sees are the job's.
    try (Launch job = new Launch(folder, withHosts("1", command))) {
      job.awaitLines(1);
      String beside = "--join " + job.process.pid();
      List<String> loot = Launch.run(folder, withHosts(beside, List.of("sh", "-c", LOOT))).lines();
      List<String> asNobody =
          List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", "bash", "-c");
      List<String> intruder = concat(asNobody, List.of(INTRUDER, "-", String.join(" ", loot)));
      try (Launch intrusion = new Launch(folder, withHosts(beside, intruder))) {
        // The launcher listens, and each rank.
        assertThat(intrusion.awaitLines(1)).containsExactly("1 4");
        job.process.getOutputStream().close();
        assertThat(job.finish().lines()).containsExactly("waiting", "sum 6");
      }
    }
  }
}
