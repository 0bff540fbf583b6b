package io.verbena.launcher;

import java.util.Locale;

/** Which package {@code mpi} is on the class path. The two have classes of the same names. */
enum Dialect {
  OPENMPI,
  MPJ,
  NONE;

  /** As {@code --api} spells it. */
  String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
