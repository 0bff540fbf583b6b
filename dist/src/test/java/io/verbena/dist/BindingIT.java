package io.verbena.dist;

import static io.verbena.dist.Launch.job;
import static io.verbena.dist.Launch.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.verbena.spi.ProcessManager;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(OS.LINUX)
class BindingIT {
  private static final int CORES = Runtime.getRuntime().availableProcessors();

  @TempDir Path folder;

  /** Prints whether it was bound, to what, and what became of that. */
  static class Bound {
    static String cpus(Path thread) {
      try {
        return Files.readString(thread.resolve("status"))
            .replaceAll("(?s).*Cpus_allowed_list:\\s*(\\S+).*", "$1");
      } catch (IOException ended) {
        return "";
      }
    }

    static long threadsOn(String cpus) {
      return Stream.of(new File("/proc/self/task").listFiles())
          .filter(thread -> cpus(thread.toPath()).equals(cpus))
          .count();
    }

    static void main(String[] arguments) throws Exception {
      Path self = Path.of("/proc/thread-self");
      String all = cpus(self);
      int processors = Runtime.getRuntime().availableProcessors();
      ProcessManager manager = Rank.join();
      manager.bindCallingThread();
      String share = cpus(self);
      Thread.sleep(250);
      String state = share.equals(all) ? "free" : threadsOn(share) + " bound";
      if (Runtime.getRuntime().availableProcessors() != processors) {
        state += ", starved";
      }
      Runnable idle = new CompletableFuture<>()::join;
      switch (arguments[0]) {
        case "platform" -> Thread.ofPlatform().daemon().start(idle);
        case "library" -> Thread.ofPlatform().daemon().name("verbena-helper").start(idle);
        case "virtual" -> Thread.ofVirtual().start(idle);
        case "pool" -> ForkJoinPool.commonPool().execute(idle);
        default -> {}
      }
      int expected = Integer.parseInt(arguments[1]);
      Thread.sleep(250);
      for (int i = 0; i < 500 && !share.equals(all) && threadsOn(share) != expected; i++) {
        Thread.sleep(20);
      }
      IO.println(state + ", then " + (share.equals(all) ? 0 : threadsOn(share)) + " @" + share);
      manager.finish();
    }
  }

  @BeforeEach
  void needsTwoCores() {
    assumeTrue(CORES >= 2);
  }

  @ParameterizedTest
  @CsvSource({
    "auto, platform, 0",
    "auto, virtual, 0",
    "auto, pool, 0",
    "auto, library, 1",
    "core, platform, 2"
  })
  void onlyTheCallerIsBoundUntilTheProgramStartsThreads(String mode, String thread, String left)
      throws Exception {
    assertThat(run(folder, job("-n 2 --bind " + mode, Bound.class, thread, left)).lines())
        .hasSize(2)
        .doesNotHaveDuplicates()
        .allMatch(line -> line.startsWith("1 bound, then " + left + " @"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"-n 2 --bind none", "-n 3"})
  void nothingIsBoundWhenAskedOrWhenRanksOutnumberCores(String options) throws Exception {
    Map<String, String> twoCores = Map.of("JDK_JAVA_OPTIONS", "-XX:ActiveProcessorCount=2");
    assertThat(run(folder, twoCores, job(options, Bound.class, "none", "0")).out().lines())
        .isNotEmpty()
        .allMatch(line -> line.startsWith("free,"));
  }
}
