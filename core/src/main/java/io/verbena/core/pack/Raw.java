package io.verbena.core.pack;

/** Stands as the storage of native spans, whose offsets are addresses. */
enum Raw {
  MEMORY
}
