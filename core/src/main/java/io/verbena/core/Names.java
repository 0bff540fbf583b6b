package io.verbena.core;

import io.verbena.spi.Settings;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Published port names. */
final class Names {
  Names(Settings settings) {}

  void publish(String service, String port) throws IOException {
    throw new IOException("names cannot be published");
  }

  void unpublish(String service) throws IOException {
    throw new IOException("this rank has not published it");
  }

  @Nullable String lookUp(String service) throws IOException {
    throw new IOException("names cannot be published");
  }

  void close() {}
}
