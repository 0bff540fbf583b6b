package io.verbena.conformance;

import static io.verbena.conformance.Checks.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Job;
import io.verbena.Mpi;
import io.verbena.Span;
import io.verbena.testing.MpiTest;
import java.lang.management.ManagementFactory;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** One JVM goes through job after job. {@link JobTest} has more jobs of threads that fail. */
@Tag("slow")
@EnabledOnOs(OS.LINUX)
class ManyJobsTest {
  private static final int ROUNDS = Sample.IS_THOROUGH ? 300 : 20;

  /** A job that is kept takes more than half a mebibyte. */
  private static final long BYTES_A_ROUND = 100_000;

  @MpiTest(
      processes = true,
      jvmOptions = "-XX:TieredStopAtLevel=1",
      timeoutSeconds = Watchdog.SECONDS)
  void nothingGrows() {
    playRounds(2);
    Resources before = Resources.now();
    long heapBefore = heap();
    playRounds(ROUNDS);
    eventually("resources fall back to " + before, () -> Resources.now().exceed(before) <= 5);
    assertThat(heap() - heapBefore).isLessThan(ROUNDS * BYTES_A_ROUND);
  }

  private static long heap() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  private static void playRounds(int rounds) {
    for (int round = 0; round < rounds; round++) {
      System.setProperty("verbena.transport", round % 2 == 0 ? "auto" : "tcp");
      Mpi.run(ManyJobsTest::play);
      Job job = Mpi.init();
      play(job.world());
      job.finish();
      assertThatThrownBy(() -> Mpi.runInThreads(2, Map.of(), world -> world.abort(3)))
          .hasMessageContaining("code 3");
    }
  }

  private static void play(Communicator world) {
    assertThat(world.size()).isEqualTo(2);
    Checks.expectUsable(world);
    world.broadcast(Span.of(world.openArena().allocate(500_000)), 0);
    world.allocateWindow(Datatype.LONG, 1000).fence();
  }
}
