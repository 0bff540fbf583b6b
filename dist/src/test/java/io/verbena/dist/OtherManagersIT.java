package io.verbena.dist;

import static io.verbena.dist.Launch.concat;
import static io.verbena.dist.Launch.run;
import static io.verbena.dist.Launch.verbena;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.verbena.dist.Launch.Result;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Plain {@code java} under a real Slurm and MPICH's Hydra, on hosts in network namespaces. */
@Tag("slow")
class OtherManagersIT {
  private static final String SRUN = "srun --mpi=pmi2 -n 3";
  private static final String HYDRA = "mpiexec.hydra -n 3";
  private static final String ON_TWO_HOSTS = " -hosts host1:2,host2";
  private static final Set<String> SECRETS = new HashSet<>();
  private static final List<String> JAVA = new ArrayList<>();

  @TempDir Path folder;

  @BeforeAll
  static void askForTheCommand(@TempDir Path folder) throws Exception {
    JAVA.add(System.getProperty("java.home") + "/bin/java");
    JAVA.addAll(words(run(folder, verbena("classpath", "--options")).lines().getFirst()));
    String library = run(folder, verbena("classpath")).lines().getFirst();
    JAVA.addAll(List.of("-XX:TieredStopAtLevel=1", "-cp", library + ":" + Launch.TEST_CLASSES));
    JAVA.add(Managed.class.getName());
  }

  private static List<String> words(String line) {
    return List.of(line.split(" ", -1));
  }

  private Result under(String manager, List<String> command) throws Exception {
    boolean slurm = !manager.startsWith("mpiexec");
    for (String tool : List.of("HOSTS", slurm ? "SLURM" : "MPICH")) {
      assumeTrue(Launch.whyWithout(tool).isEmpty(), Launch.whyWithout(tool));
    }
    String rig = Launch.ROOT.resolve(slurm ? "tools/with-slurm" : "tools/with-hosts").toString();
    String hosts = manager.contains("-N 2") || manager.contains("host2") ? "2" : "1";
    return run(folder, concat(concat(List.of(rig, hosts), words(manager)), command));
  }

  private Result under(String manager, String program) throws Exception {
    return under(manager, concat(JAVA, List.of(program)));
  }

  @Test
  void aJobRunsOnOneNodeOfSlurmAndAJvmThatARankStartsIsNoRank() throws Exception {
    Result result = under(SRUN, "parent");
    assertThat(result.exitCode()).as(result.error()).isZero();
    assertThat(result.out().lines())
        .containsExactlyInAnyOrder(
            "0 of 1 on host1, program 0, sum 7",
            "0 of 3 on host1, program 0, sum 24",
            "1 of 3 on host1, program 0, sum 24",
            "2 of 3 on host1, program 0, sum 24");
  }

  @Test
  void hydraRunsTwoProgramsOnTwoHosts() throws Exception {
    List<String> work = concat(JAVA, List.of("work"));
    List<String> both = concat(concat(work, words(": -n 2")), work);
    assertThat(under("mpiexec.hydra" + ON_TWO_HOSTS + " -n 1", both).lines())
        .containsExactlyInAnyOrder(
            "0 of 3 on host1, program 0, sum 24",
            "1 of 3 on host1, program 1, sum 24",
            "2 of 3 on host2, program 1, sum 24");
  }

  @Test
  void verbenaRunStartsOnTheNodesOfItsAllocationBySrun() throws Exception {
    List<String> job = Launch.job("--ssh false", Managed.class, "work");
    assertThat(under("salloc --quiet -N 2 -n 3", job).lines())
        .containsExactlyInAnyOrder(
            "0 of 3 on host1, program 0, sum 24",
            "1 of 3 on host1, program 0, sum 24",
            "2 of 3 on host2, program 0, sum 24");
  }

  @ParameterizedTest
  @CsvSource({SRUN + ", false", SRUN + " -N 2, true", HYDRA + ", false"})
  void valuesOfAnyLengthArriveAlsoDuringABarrier(String manager, boolean spans) throws Exception {
    List<String> lines = under(manager, "table").lines();
    assertThat(lines).hasSize(3).containsOnly(lines.getFirst());
    assertThat(lines.getFirst()).matches("true " + spans + " \\p{XDigit}{64}");
    assertThat(SECRETS.add(lines.getFirst())).as("the secret is new").isTrue();
  }

  /** Whatever it is told, Hydra kills all once it has reaped a rank that a signal has ended. */
  @ParameterizedTest
  @CsvSource({
    SRUN + ", killed",
    SRUN + " -N 2 -m cyclic, killed",
    HYDRA + " -disable-auto-cleanup, halted"
  })
  void thePeersOfADeadRankGetAnException(String manager, String how) throws Exception {
    Result result = under(manager, how);
    assertThat(folder.resolve("knows0")).as("%s", result).hasContent("PEER_LOST");
    assertThat(folder.resolve("knows2")).as("%s", result).hasContent("PEER_LOST");
    assertThat(result.exitCode()).isNotZero();
  }

  @ParameterizedTest
  @CsvSource({
    HYDRA + ", abort, 3, rank 1",
    HYDRA + ", return, 1, rank 1 exited without finishing",
    SRUN + ", throw, 137, a mistake"
  })
  void aRankEndsTheJobWithItsCause(String manager, String how, int exitCode, String cause)
      throws Exception {
    Result result = under(manager, how);
    assertThat(result.error()).contains(cause);
    assertThat(result.exitCode()).as(result.error()).isEqualTo(exitCode);
  }

  @Test
  void aShutdownHookMayFinishTheJob() throws Exception {
    assertThat(under(HYDRA, "hook").lines()).isEmpty();
  }

  @Test
  void srunWithoutPmiIsAnErrorButAnAllocationAloneIsNot() throws Exception {
    Result result = under("srun -n 4", "work");
    result.expectFailure("--mpi=pmi2");
    assertThat(result.out()).isEmpty();
    assertThat(under("salloc --quiet -n 4", "work").lines())
        .containsExactly("0 of 1 on front, program 0, sum 7");
  }

  @Test
  void aWrapperThatClosesTheSocketIsNamed() throws Exception {
    List<String> wrapper = List.of("bash", "-c", "exec {PMI_FD}>&-; exec \"$@\" work", "wrapper");
    under("srun --mpi=pmi2 -n 2", concat(wrapper, JAVA)).expectFailure("must leave it open");
  }
}
