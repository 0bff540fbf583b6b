package io.verbena.conformance;

import io.verbena.Mpi;
import java.time.Duration;

/** A rank of a real job, which runs in turn all cases of the setup that its argument names. */
public final class SuiteJob {
  private SuiteJob() {}

  public static void main(String[] args) {
    Mpi.run(
        world -> {
          for (Suite.Variant variant : Suite.variants()) {
            if (variant.setup().toString().equals(args[0])) {
              Thread alarm = Thread.ofPlatform().daemon().start(() -> haltIfHung(variant));
              variant.run(world);
              alarm.interrupt();
              if (world.rank() == 0) {
                System.out.println(passed(variant));
              }
            }
          }
        });
  }

  static String passed(Suite.Variant variant) {
    return "passed " + variant.name();
  }

  private static void haltIfHung(Suite.Variant variant) {
    try {
      Thread.sleep(Watchdog.PATIENCE);
      System.err.println(variant.name() + " hangs\n" + Watchdog.threadDump());
      // Lets the other ranks print their threads too.
      Thread.sleep(Duration.ofSeconds(2));
    } catch (InterruptedException finished) {
      return;
    }
    Runtime.getRuntime().halt(1);
  }
}
