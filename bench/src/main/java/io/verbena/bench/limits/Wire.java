package io.verbena.bench.limits;

import java.lang.foreign.MemorySegment;

/** One end of a way between two processes, which both know each size. For one thread. */
public interface Wire {
  void send(MemorySegment data);

  void receive(MemorySegment buffer);
}
