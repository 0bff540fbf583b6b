package io.verbena.core;

import io.verbena.ErrorKind;
import io.verbena.spi.Heap;
import io.verbena.spi.Inbox;
import io.verbena.spi.ProcessManager;
import io.verbena.spi.Setting;
import io.verbena.spi.Settings;
import io.verbena.spi.Transport;
import java.io.IOException;
import java.util.List;
import java.util.ServiceLoader;
import java.util.StringJoiner;

/** Chooses the transport: the one that is named, or the first of the setting's list that works. */
final class Transports {
  private Transports() {}

  static Transport open(ProcessManager job, Settings settings, Heap heap, Inbox inbox) {
    List<String> choices = Setting.TRANSPORT.choices();
    String chosen = settings.get(Setting.TRANSPORT);
    StringJoiner causes = new StringJoiner("; ");
    for (String name :
        chosen.equals("auto") ? choices.subList(1, choices.size()) : List.of(chosen)) {
      try {
        return provider(name).open(job, settings, heap, inbox);
      } catch (IOException e) {
        causes.add("the " + name + " transport is not available: " + e.getMessage());
      }
    }
    throw new Fault(ErrorKind.START, causes.toString()).inCall(job.rank(), "init()");
  }

  private static Transport.Provider provider(String name) throws IOException {
    for (Transport.Provider provider :
        ServiceLoader.load(Transport.Provider.class, Transports.class.getClassLoader())) {
      if (provider.name().equals(name)) {
        return provider;
      }
    }
    throw new IOException("its jar is not on the class path");
  }
}
