package io.verbena.bench;

import java.util.Locale;

/** A group of benchmarks, which the command line can name as one. Immutable. */
public enum Family {
  MESSAGES,
  ONE_SIDED,
  COLLECTIVES,
  OVERLAP,
  SERIALIZATION,
  FILES,
  MODELS,
  APPLICATIONS,
  LIMITS,
  JOBS;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace("_", "");
  }
}
