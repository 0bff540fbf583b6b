package io.verbena.bench;

/** What a benchmark may let the user choose. Immutable. */
public enum Parameter {
  SIZE,
  BUFFER,
  OFFSET,
  DATA,
  WINDOW,
  THREADS,
  DEPTH
}
