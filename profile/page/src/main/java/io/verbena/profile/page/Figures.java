package io.verbena.profile.page;

import io.verbena.pages.Unit;
import java.util.Locale;

/** How the page writes its numbers. */
final class Figures {
  private Figures() {}

  static String exact(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  static String time(double seconds) {
    return Unit.SECONDS.format(seconds);
  }

  static String share(double part, double whole) {
    return Unit.PERCENT.format(100 * part / whole);
  }
}
