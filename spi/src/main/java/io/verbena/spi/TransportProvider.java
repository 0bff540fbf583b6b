package io.verbena.spi;

import java.io.IOException;
import java.util.Iterator;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * Offers a transport, and is found with {@link ServiceLoader}. Any thread may call. It is not
 * nested in {@link Transport}, since Maven would then leave its providers off a test's module path.
 */
public interface TransportProvider {
  /** The one of that name, or null if its jar is absent. */
  static @Nullable TransportProvider named(String name) {
    var providers =
        ServiceLoader.load(TransportProvider.class, TransportProvider.class.getClassLoader());
    for (Iterator<TransportProvider> each = providers.iterator(); each.hasNext(); ) {
      try {
        TransportProvider provider = each.next();
        if (provider.name().equals(name)) {
          return provider;
        }
      } catch (ServiceConfigurationError absent) {
        // This module lists them all, and a program may leave some out.
      }
    }
    return null;
  }

  /** Its value of {@link Setting#TRANSPORT}. */
  String name();

  /** Looks at this host, and leaves nothing open. */
  Transport.Survey survey(Settings settings);

  /**
   * Opens this rank's end and publishes its address. The first link is asked for after a barrier.
   *
   * @throws IOException with the cause, if it cannot work here
   */
  Transport open(Directory job, Settings settings, Heap heap, Inbox inbox) throws IOException;
}
