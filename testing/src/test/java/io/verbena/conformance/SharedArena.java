package io.verbena.conformance;

import io.verbena.Communicator;
import java.lang.foreign.Arena;

/** The arenas that can be closed, and whose memory a window can take. */
enum SharedArena {
  VERBENA,
  JDK;

  Arena open(Communicator world) {
    return (this == VERBENA ? ArenaCases.Closeable.VERBENA : ArenaCases.Closeable.SHARED)
        .open(world);
  }
}
