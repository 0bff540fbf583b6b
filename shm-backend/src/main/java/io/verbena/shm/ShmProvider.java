package io.verbena.shm;

import io.verbena.linux.Linux;
import io.verbena.linux.MemoryFile;
import io.verbena.spi.Directory;
import io.verbena.spi.Heap;
import io.verbena.spi.Inbox;
import io.verbena.spi.Settings;
import io.verbena.spi.Transport;
import io.verbena.spi.TransportProvider;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Offers the shared-memory transport. Any thread may call. */
public final class ShmProvider implements TransportProvider {
  private static final String NOT_LINUX = "it needs Linux on x86-64 or AArch64";

  /** For {@link java.util.ServiceLoader}. */
  public ShmProvider() {}

  @Override
  public String name() {
    return "shm";
  }

  @Override
  public Transport.Survey survey(Settings settings) {
    if (!Linux.isAvailable()) {
      return new Transport.Survey(List.of(), NOT_LINUX);
    }
    try (MemoryFile file = MemoryFile.create("verbena-survey")) {
      MemoryFile.open(ProcessHandle.current().pid(), file.descriptor()).close();
      return new Transport.Survey(List.of("memory files, which peers open through /proc"), null);
    } catch (UncheckedIOException e) {
      return new Transport.Survey(List.of(), e.getMessage());
    }
  }

  @Override
  public Transport open(Directory job, Settings settings, Heap heap, Inbox inbox)
      throws IOException {
    if (!Linux.isAvailable()) {
      throw new IOException(NOT_LINUX);
    }
    try {
      return new ShmTransport(job, settings, heap, inbox);
    } catch (UncheckedIOException e) {
      throw new IOException(e.getMessage(), e);
    }
  }
}
