package io.verbena.conformance;

import io.verbena.Communicator;
import io.verbena.Mpi;
import io.verbena.conformance.Suite.Variant;
import io.verbena.launcher.rank.JobVariables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A rank of a real job. Its arguments are a configuration, and a file that names the cases. */
public final class SuiteJob {
  private SuiteJob() {}

  public static void main(String[] args) throws IOException {
    if (Configuration.valueOf(args[0]) == Configuration.SHM_VERBS_AND_TCP
        && System.getenv(JobVariables.RANK).equals("1")) {
      System.setProperty("verbena.device", "none");
    }
    List<Variant> variants = Suite.named(Files.readAllLines(Path.of(args[1])));
    Mpi.run(
        world -> {
          for (Variant variant : variants) {
            runAndReport(world, variant);
          }
        });
  }

  static void runAndReport(Communicator world, Variant variant) throws Exception {
    long started = world.rank() == 0 ? Report.writeStarted(variant.name()) : 0;
    try (var _ = Watchdog.haltIfHung(variant.name())) {
      // So that no rank fails in a case before it is known to have started.
      world.barrier();
      variant.run(world);
      if (world.rank() == 0) {
        Report.writePassed(started);
      }
    }
  }
}
