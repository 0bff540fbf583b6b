package io.verbena.profile;

import java.util.Locale;

/** The ways in which a program moves data. */
enum Kind {
  MESSAGES,
  COLLECTIVES,
  WINDOWS,
  FILES;

  String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
