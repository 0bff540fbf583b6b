package io.verbena.verbs;

import io.verbena.spi.Directory;
import io.verbena.spi.Heap;
import io.verbena.spi.Inbox;
import io.verbena.spi.Lifelines;
import io.verbena.spi.Settings;
import io.verbena.spi.Transport;
import io.verbena.spi.TransportProvider;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Offers the transport over libibverbs, which it loads only when asked. Any thread may call. */
public final class VerbsProvider implements TransportProvider {
  interface Loader {
    Device.Driver load() throws IOException;
  }

  private final Loader loader;

  /** For {@link java.util.ServiceLoader}. */
  public VerbsProvider() {
    this(() -> new Ibverbs(Native.load(Native.LIBRARY)));
  }

  VerbsProvider(Loader loader) {
    this.loader = loader;
  }

  @Override
  public String name() {
    return "verbs";
  }

  @Override
  public Transport.Survey survey(Settings settings) {
    List<String> facts = new ArrayList<>();
    try {
      Device.Driver driver = loader.load();
      List<Port> ports = driver.ports();
      for (Port port : ports) {
        facts.add(port.describe());
        facts.add("  " + port.describeLimits());
        port.gids().forEach(gid -> facts.add("  " + gid.describe()));
      }
      facts.add("ulimit -l is " + Causes.lockLimit());
      try (Adapter adapter = Adapter.open(driver, Choice.among(ports, settings), 0)) {
        facts.add("would use " + adapter.choice.describe());
      }
      return new Transport.Survey(facts, null);
    } catch (IOException e) {
      return new Transport.Survey(facts, e.getMessage());
    }
  }

  @Override
  public Transport open(Directory job, Settings settings, Heap heap, Inbox inbox)
      throws IOException {
    Device.Driver driver = loader.load();
    Adapter adapter = Adapter.open(driver, Choice.among(driver.ports(), settings), job.rank());
    try {
      // A break need wake nobody, since no sleep is long while a call is unanswered.
      Lifelines lifelines = Lifelines.open(job, settings, name(), () -> {});
      return new VerbsTransport(job, settings, heap, inbox, adapter, lifelines, System::nanoTime);
    } catch (IOException e) {
      adapter.close();
      throw e;
    }
  }
}
