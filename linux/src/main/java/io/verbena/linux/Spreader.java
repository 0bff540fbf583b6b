package io.verbena.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Evens out threads that outnumber their CPUs, without binding them. The kernel leaves threads that
 * keep yielding unevenly spread for long. It allocates nothing. One thread at a time may call.
 */
public final class Spreader {
  private final MemorySegment allowed = Arena.ofAuto().allocate(Affinity.MASK_BYTES, Long.BYTES);
  private final MemorySegment scratch = Arena.ofAuto().allocate(Affinity.MASK_BYTES, Long.BYTES);

  /** Moves the calling thread, which is one of so many, to the CPU that falls to it. */
  public void takePlace(int index, int threads) {
    long bytes = Syscall.SCHED_GETAFFINITY.call(0, Affinity.MASK_BYTES, allowed.address());
    int cpus = 0;
    for (long at = 0; at < bytes; at += Long.BYTES) {
      cpus += Long.bitCount(allowed.get(JAVA_LONG, at));
    }
    if (cpus < 2 || threads <= cpus || Syscall.GETCPU.call(scratch.address(), 0, 0) != 0) {
      return;
    }
    int home = allowedCpu((int) ((long) index * cpus / threads));
    if (scratch.get(JAVA_INT, 0) != home) {
      scratch.fill((byte) 0).setAtIndex(JAVA_LONG, home / Long.SIZE, 1L << home);
      Syscall.SCHED_SETAFFINITY.call(0, bytes, scratch.address());
      Syscall.SCHED_SETAFFINITY.call(0, bytes, allowed.address());
    }
  }

  private int allowedCpu(int skipped) {
    int left = skipped;
    for (int cpu = 0; ; cpu++) {
      if ((allowed.getAtIndex(JAVA_LONG, cpu / Long.SIZE) >>> cpu & 1) != 0 && left-- == 0) {
        return cpu;
      }
    }
  }
}
