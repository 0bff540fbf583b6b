package io.verbena.linux;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;

/** The CPUs that a thread may run on. Threads go by the kernel's ids. Any thread may call. */
public final class Affinity {
  /** Room for 8,192 CPUs, the most that a kernel can be built for. */
  static final int MASK_BYTES = 1024;

  private Affinity() {}

  public static long callingThread() {
    return Syscall.GETTID.call(0, 0, 0);
  }

  /** Gives no CPUs if the thread has ended. */
  public static BitSet get(long thread) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment mask = arena.allocate(MASK_BYTES, Long.BYTES);
      Syscall.SCHED_GETAFFINITY.call(thread, MASK_BYTES, mask.address());
      return BitSet.valueOf(mask.toArray(JAVA_BYTE));
    }
  }

  /** Says whether the kernel agreed. Threads that this one starts later inherit its CPUs. */
  public static boolean set(long thread, BitSet cpus) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment mask = arena.allocate(MASK_BYTES, Long.BYTES);
      mask.copyFrom(MemorySegment.ofArray(cpus.toByteArray()));
      return Syscall.SCHED_SETAFFINITY.call(thread, MASK_BYTES, mask.address()) == 0;
    }
  }
}
