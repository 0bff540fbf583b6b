package io.verbena.dist;

import io.verbena.spi.ProcessManager;
import io.verbena.spi.Settings;
import java.util.ServiceLoader;

/** For programs that test the launcher without the engine. */
final class Rank {
  private Rank() {}

  /** Prints what the launcher tells it. */
  record Hearer(ProcessManager manager) implements ProcessManager.Listener {
    @Override
    public String describe() {
      return "";
    }

    @Override
    public void onRankLost(int rank, String cause) {
      IO.println("rank " + manager.rank() + " lost rank " + rank + ": " + cause);
    }
  }

  static int number() {
    return Integer.parseInt(System.getenv("VERBENA_JOB_RANK"));
  }

  static ProcessManager join() {
    return ServiceLoader.load(ProcessManager.Provider.class)
        .findFirst()
        .orElseThrow()
        .connect(Settings.ofProcess());
  }

  static void sleepForEver() throws InterruptedException {
    Thread.sleep(Long.MAX_VALUE);
  }
}
