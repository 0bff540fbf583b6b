package io.verbena.dist;

import static io.verbena.dist.Launch.concat;
import static io.verbena.dist.Launch.verbena;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.DisabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** Whole jobs on a real verbs device, as it works and as it fails. */
@Tag("slow")
@Tag("guest")
@DisabledIfEnvironmentVariable(named = "WITHOUT_SOFT_ROCE", matches = ".+")
class SoftRoceIT {
  private static final boolean IS_THOROUGH = Boolean.getBoolean("thorough");

  /** The last line of each example's output, by its command line. */
  private static final Map<List<String>, String> EXAMPLES =
      Map.of(
          List.of(Launch.ROOT + "/examples/Jacobi.java", "24", "10"),
          "every cell matches the serial run",
          List.of(Launch.ROOT + "/examples/HashTable.java", "100"),
          "every count matches the ranks' own tallies");

  /** Under emulation, a short program ends sooner if little of it is compiled. */
  private static final String FOR_EMULATION =
      " -XX:TieredStopAtLevel=1 -XX:CompileThresholdScaling=50";

  private static final List<String> INFO = verbena("info", "-Xint");

  private static final List<String> WITH_UCX =
      List.of(Launch.WITH_CONDA_UCX, "env", "UCX_TLS=rc,ud");

  @TempDir Path folder;
  private Guest guest;

  @TestFactory
  List<DynamicTest> onSoftRoce() throws Exception {
    Files.createDirectory(folder.resolve("cache"));
    for (List<String> example : EXAMPLES.keySet()) {
      // This leaves them compiled, which would take minutes in the guest.
      assertThat(Launch.run(folder, concat(verbena("run", "-n", "1"), example)).lines())
          .isNotEmpty();
    }
    guest = new Guest(folder);
    testWorkingDevice();
    testTransport("verbs", List.of());
    testBackEnd("verbs", List.of(), "OnRealDevice");
    if (IS_THOROUGH) {
      testTransport("ucx", WITH_UCX);
      testBackEnd("ucx", WITH_UCX, "LinkScenarios");
      testBackEnd("ucx", WITH_UCX, "ProcessScenarios kill");
    }
    testFallback("with ulimit -l 64", withLockLimit(64), "ulimit -l is 64", "raise it");
    guest.prepare("ip link set roce0 down");
    if (IS_THOROUGH) {
      testFallback("with the port down", List.of(), "rxe0 port 1 is down", "check the cable");
    }
    guest.prepare("rdma link delete rxe0");
    testFallback("with no device", List.of(), "no RDMA device", "driver");
    return guest.boot();
  }

  private void testWorkingDevice() {
    guest.test(
        "info shows the device and UCX",
        concat(List.of(Launch.WITH_CONDA_UCX), INFO),
        result ->
            assertThat(String.join("\n", result.lines()))
                .contains("verbs: usable", "rxe0", "ulimit -l", "ucx: usable", "UCX 1.22")
                .contains("within a host: shm", "between hosts: verbs"));
    guest.test(
        "auto chooses for each pair",
        job("-n 3 --simulated-hosts 2", Tracer.class, "1"),
        result -> assertThat(result.lines()).containsExactly("0-1 memory", "0-2 rdma", "1-2 tcp"));
    if (IS_THOROUGH) {
      guest.test(
          "auto takes UCX where verbs is lacking",
          concat(WITH_UCX, job("-n 2 --simulated-hosts 2", Tracer.class, "1")),
          result -> assertThat(result.lines()).containsExactly("0-1 rdma"));
    }
  }

  private void testTransport(String transport, List<String> prefix) throws IOException {
    String forced = " --transport " + transport;
    for (List<String> example : EXAMPLES.keySet()) {
      if (IS_THOROUGH || example.getFirst().endsWith("Jacobi.java")) {
        guest.test(
            Path.of(example.getFirst()).getFileName() + " over " + transport,
            concat(prefix, concat(withCompiledExamples("run -n 3 -Xint" + forced), example)),
            result -> assertThat(result.lines()).endsWith(EXAMPLES.get(example)));
      }
    }
    guest.test(
        "large messages and windows with ulimit -l 8192 over " + transport,
        concat(prefix, concat(withLockLimit(8192), job("-n 2" + forced, Bulk.class))),
        result -> assertThat(result.lines()).containsExactly("intact", "intact"));
    guest.test(
        "a peer is killed over " + transport,
        concat(prefix, Victim.job(folder, forced.strip() + FOR_EMULATION)),
        Victim::expectBothPartnersToKnow);
    if (transport.equals("ucx")) {
      guest.test(
          "ucx is forced with ulimit -l 64",
          concat(prefix, concat(withLockLimit(64), job("-n 1" + forced, Tracer.class))),
          result -> result.expectFailure("ucx transport is not available", "ulimit -l"));
    }
  }

  /** A program among a back end's own tests, which needs a device. */
  private void testBackEnd(String transport, List<String> prefix, String program) {
    String classPath =
        "%s/%s-backend/target/test-classes:%s"
            .formatted(Launch.ROOT, transport, System.getProperty("java.class.path"));
    List<String> java = List.of(System.getProperty("java.home") + "/bin/java", "-cp", classPath);
    String words =
        "--enable-native-access=ALL-UNNAMED%s io.verbena.%s.%s"
            .formatted(FOR_EMULATION, transport, program);
    guest.test(
        program + " over " + transport,
        concat(concat(prefix, java), List.of(words.split(" "))),
        result -> assertThat(result.exitCode()).as(result.error()).isZero());
  }

  private void testFallback(String situation, List<String> prefix, String cause, String remedy) {
    guest.test(
        "info says why " + situation,
        concat(prefix, INFO),
        result -> InfoIT.expectFallbackToTcp(result, "verbs", cause, remedy));
    // The transport refuses to open for the cause that info gives, so one situation shows the rest.
    if (prefix.isEmpty() && !IS_THOROUGH) {
      return;
    }
    guest.test(
        "auto falls back " + situation,
        concat(prefix, job("-n 2 --simulated-hosts 2", Tracer.class)),
        result -> assertThat(result.lines()).containsExactly("0-1 tcp"));
    if (!IS_THOROUGH) {
      return;
    }
    guest.test(
        "verbs is forced " + situation,
        concat(prefix, job("-n 1 --transport verbs", Tracer.class)),
        result -> result.expectFailure("verbs transport is not available", cause, remedy));
  }

  private static List<String> job(String options, Class<?> program, String... arguments) {
    return Launch.job(options + FOR_EMULATION, program, arguments);
  }

  private List<String> withCompiledExamples(String words) {
    return concat(
        List.of("env", "XDG_CACHE_HOME=" + folder.resolve("cache")), verbena(words.split(" ")));
  }

  /** Root ignores the limit unless it gives up the right to. */
  private static List<String> withLockLimit(int kibibytes) {
    return List.of(
        "prlimit", "--memlock=" + 1024 * kibibytes, "setpriv", "--bounding-set", "-ipc_lock");
  }
}
