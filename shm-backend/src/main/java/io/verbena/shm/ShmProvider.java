package io.verbena.shm;

import io.verbena.linux.Linux;
import io.verbena.spi.Heap;
import io.verbena.spi.Inbox;
import io.verbena.spi.ProcessManager;
import io.verbena.spi.Settings;
import io.verbena.spi.Transport;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Offers the shared-memory transport. Any thread may call. */
public final class ShmProvider implements Transport.Provider {
  /** For {@link java.util.ServiceLoader}. */
  public ShmProvider() {}

  @Override
  public String name() {
    return "shm";
  }

  @Override
  public Transport open(ProcessManager job, Settings settings, Heap heap, Inbox inbox)
      throws IOException {
    if (!Linux.isAvailable()) {
      throw new IOException("it needs Linux on x86-64 or AArch64");
    }
    try {
      return new ShmTransport(job, settings, heap, inbox);
    } catch (UncheckedIOException e) {
      throw new IOException(e.getMessage(), e);
    }
  }
}
