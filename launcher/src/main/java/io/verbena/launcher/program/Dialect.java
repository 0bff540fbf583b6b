package io.verbena.launcher.program;

import java.util.Locale;

/**
 * Which package {@code mpi} is on the class path. The two have classes of the same names. Any
 * thread may use it.
 */
public enum Dialect {
  OPENMPI,
  MPJ,
  NONE;

  /** As {@code --api} spells it. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
