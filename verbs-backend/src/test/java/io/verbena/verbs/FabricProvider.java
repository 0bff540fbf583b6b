package io.verbena.verbs;

import io.verbena.Mpi;
import io.verbena.Program;
import io.verbena.spi.Directory;
import io.verbena.spi.Heap;
import io.verbena.spi.Inbox;
import io.verbena.spi.Settings;
import io.verbena.spi.Transport;
import io.verbena.spi.TransportProvider;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/**
 * Takes the real provider's place in this module's tests, so that the real engine can run over a
 * {@link Fabric}. Outside {@link #run} it opens real devices.
 */
public final class FabricProvider implements TransportProvider {
  private static final InheritableThreadLocal<Fabric> FABRIC = new InheritableThreadLocal<>();

  /** Rank n has the fabric's nth device. */
  static void run(Fabric fabric, int ranks, Program program) {
    FABRIC.set(fabric);
    try {
      Mpi.runInThreads(ranks, Map.of("--transport", "verbs"), program);
    } finally {
      FABRIC.remove();
    }
  }

  private static VerbsProvider delegate() {
    Fabric fabric = FABRIC.get();
    return fabric == null ? new VerbsProvider() : new VerbsProvider(() -> fabric);
  }

  @Override
  public String name() {
    return delegate().name();
  }

  @Override
  public Transport.Survey survey(Settings settings) {
    return delegate().survey(settings);
  }

  @Override
  public Transport open(Directory job, Settings settings, Heap heap, Inbox inbox)
      throws IOException {
    Fabric fabric = FABRIC.get();
    if (fabric == null) {
      return delegate().open(job, settings, heap, inbox);
    }
    // Ranks open their transports at once, so they take turns here.
    while (fabric.ranksOpened.get() < job.rank()) {
      LockSupport.parkNanos(100_000);
    }
    try {
      return delegate().open(job, settings, heap, inbox);
    } finally {
      fabric.ranksOpened.incrementAndGet();
    }
  }
}
