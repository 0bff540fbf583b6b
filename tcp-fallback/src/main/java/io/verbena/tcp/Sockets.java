package io.verbena.tcp;

import java.io.Closeable;
import java.io.IOException;

/** Closing things whose data nobody waits for any more. */
final class Sockets {
  private Sockets() {}

  static void close(Closeable socket) {
    try {
      socket.close();
    } catch (IOException ignored) {
      // The descriptor is released all the same.
    }
  }
}
