package io.verbena.tcp;

import io.verbena.spi.Directory;
import io.verbena.spi.Heap;
import io.verbena.spi.Inbox;
import io.verbena.spi.Interfaces;
import io.verbena.spi.Settings;
import io.verbena.spi.Transport;
import io.verbena.spi.TransportProvider;
import java.io.IOException;
import java.util.List;

/** Offers the TCP transport, which needs only the JDK. Any thread may call. */
public final class TcpProvider implements TransportProvider {
  /** For {@link java.util.ServiceLoader}. */
  public TcpProvider() {}

  @Override
  public String name() {
    return "tcp";
  }

  @Override
  public Transport.Survey survey(Settings settings) {
    try {
      List<Interfaces.Address> beyond = Interfaces.chosen(settings);
      return new Transport.Survey(
          List.of(
              "listens on loopback",
              "in a job that spans hosts also on " + (beyond.isEmpty() ? "nothing" : beyond)),
          null);
    } catch (IOException e) {
      return new Transport.Survey(List.of(), e.getMessage());
    }
  }

  @Override
  public Transport open(Directory job, Settings settings, Heap heap, Inbox inbox)
      throws IOException {
    return new TcpTransport(job, settings, inbox);
  }
}
