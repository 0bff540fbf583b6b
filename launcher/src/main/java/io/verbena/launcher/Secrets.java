package io.verbena.launcher;

import java.security.SecureRandom;
import java.util.HexFormat;

/** Text that nobody can guess. */
final class Secrets {
  private Secrets() {}

  static String randomHex(int bytes) {
    byte[] random = new byte[bytes];
    new SecureRandom().nextBytes(random);
    return HexFormat.of().formatHex(random);
  }
}
