package io.verbena.bench;

import static io.verbena.bench.BufferKind.ARENA;
import static io.verbena.bench.BufferKind.ARRAY;
import static io.verbena.bench.BufferKind.DIRECT;
import static io.verbena.bench.BufferKind.NATIVE;

import java.util.List;

/** The interface through which the timed calls are made. Immutable. */
public enum Api {
  VERBENA("none", "io.verbena"),
  OPENMPI("openmpi", "the Open MPI dialect"),
  MPJ("mpj", "the MPJ Express dialect");

  private final String word;
  private final String title;

  Api(String word, String title) {
    this.word = word;
    this.title = title;
  }

  /** As {@code --api} spells it. */
  public String word() {
    return word;
  }

  /** The kinds of buffer that it takes, the usual one first. */
  public List<BufferKind> kinds() {
    return switch (this) {
      case VERBENA -> List.of(BufferKind.values());
      case OPENMPI -> List.of(ARENA, NATIVE, ARRAY, DIRECT);
      case MPJ -> List.of(ARRAY);
    };
  }

  @Override
  public String toString() {
    return title;
  }
}
