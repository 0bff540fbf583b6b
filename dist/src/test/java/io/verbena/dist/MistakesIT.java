package io.verbena.dist;

import static io.verbena.dist.Launch.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Job;
import io.verbena.Mpi;
import io.verbena.Span;
import io.verbena.Window;
import io.verbena.dist.Launch.Result;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Mistakes that would hang a job of processes. The jobs mostly wait, so several run at once. */
class MistakesIT {
  private static final Map<String, String> IMPATIENT = Map.of("VERBENA_STALL_SECONDS", "1");

  @TempDir Path folder;

  static class Mistaken {
    static void main(String[] arguments) throws Exception {
      Job job = Mpi.init();
      Communicator world = job.world();
      int peer = world.size() - 1 - world.rank();
      switch (arguments[0]) {
        case "receives first" -> {
          int[] sum = {IntStream.range(0, 1000).parallel().sum()};
          world.send(Span.of(sum), peer, 1);
          world.receive(Span.of(sum), peer, 2);
        }
        case "returns beside a pool" -> {
          Executors.newFixedThreadPool(1).execute(() -> {});
          if (world.rank() == 0) {
            return;
          }
        }
        case "throws in try" -> {
          try {
            Window window = world.allocateWindow(Datatype.INT, 1);
            try {
              if (world.rank() == 0) {
                throw new IllegalStateException("out of ideas");
              }
              world.receive(Span.empty(), 0, 0);
            } finally {
              window.close();
            }
          } finally {
            job.finish();
          }
        }
        case "puts past the end" -> {
          try (Window window = world.allocateWindow(Datatype.INT, 1)) {
            window.fence();
            window.put(Span.of(new int[1 + world.rank()]), peer, 0);
            window.fence();
          }
        }
        default -> {
          if (world.rank() == 0) {
            System.in.read();
          }
          world.barrier();
        }
      }
      job.finish();
    }
  }

  private Launch start(String options, String mistake) throws Exception {
    return new Launch(folder, IMPATIENT, job(options, Mistaken.class, mistake));
  }

  private static List<String> plainJava(String mistake) {
    return List.of(
        System.getProperty("java.home") + "/bin/java",
        "--enable-native-access=ALL-UNNAMED",
        "-cp",
        Launch.ROOT + "/dist/target/lib/*" + File.pathSeparator + Launch.TEST_CLASSES,
        Mistaken.class.getName(),
        mistake);
  }

  @Test
  void eachEndsTheJobWithItsCause() throws Exception {
    try (Launch both = start("-n 2 --transport tcp", "receives first");
        Launch alone = new Launch(folder, IMPATIENT, plainJava("receives first"));
        Launch returned = start("-n 2", "returns beside a pool");
        Launch past = start("-n 2", "puts past the end");
        Launch thrown = start("-n 2", "throws in try")) {
      Result deadlock = both.finish();
      deadlock.expectFailure(
          "rank 0: receive(source=1, tag=2) on world at MistakesIT.java:",
          "rank 1: receive(source=0, tag=2) on world at MistakesIT.java:",
          "cycle: rank 0 waits for 1, which waits for 0",
          "rank 1: message(source=0, tag=1) of 1 INT on world");
      assertThat(deadlock.error()).startsWith("verbena: deadlock: ").containsOnlyOnce("verbena:");
      alone.finish().expectFailure("deadlock", "rank 0 waits for itself");
      returned
          .finish()
          .expectFailure(
              "rank 0: its threads are idle, but it has not called finish()",
              "rank 1: finish() at");
      assertThat(past.finish().error())
          .startsWith("verbena: rank 1 failed: ")
          .contains("rank 1: put(");
      thrown.finish().expectFailure("rank 0 failed: java.lang.IllegalStateException: out of ideas");
    }
  }

  @Test
  @Tag("slow")
  void underAnotherManagerARankSaysOnceWhereItWaits() throws Exception {
    assumeTrue(Launch.whyWithout("MPICH").isEmpty(), Launch.whyWithout("MPICH"));
    List<String> command =
        Launch.concat(
            List.of("sh", "-c", "exec mpiexec.hydra -launcher fork -n 2 \"$@\" 2>&1", "sh"),
            plainJava("reads"));
    try (Launch launch = new Launch(folder, IMPATIENT, command)) {
      Launch.await("the note", () -> launch.out().contains("barrier()"));
      // Long enough for it to be said again.
      Thread.sleep(1500);
      launch.process.getOutputStream().write('\n');
      launch.process.getOutputStream().close();
      Result result = launch.finish();
      assertThat(result.out())
          .matches(
              "verbena: rank 1 has been waiting long.*\n  barrier\\(\\) on world at MistakesIT.java:\\d+\n");
      assertThat(result.exitCode()).isZero();
    }
  }
}
