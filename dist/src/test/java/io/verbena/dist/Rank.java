package io.verbena.dist;

import io.verbena.spi.ProcessManager;
import io.verbena.spi.Settings;
import java.util.ServiceLoader;

/** For programs that test the launcher without the engine. */
final class Rank {
  private Rank() {}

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
