package io.verbena.bench;

import java.util.Locale;

/** Where a benchmark's data lives. Immutable. */
public enum BufferKind {
  /** From {@code world.openArena()}. */
  ARENA,
  /** From an arena of the JDK's. */
  NATIVE,
  /** A {@code double[]}, or a {@code byte[]} for a size that is no multiple of 8. */
  ARRAY,
  /** From {@code ByteBuffer.allocateDirect}. */
  DIRECT,
  /** A {@code ByteBuffer} around an array. */
  HEAP;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
