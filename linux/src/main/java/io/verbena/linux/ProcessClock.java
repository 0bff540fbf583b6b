package io.verbena.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The processor time of all threads of this process. The JDK's figure moves in steps of 10 ms. */
public final class ProcessClock {
  private static final int CLOCK_PROCESS_CPUTIME_ID = 2;

  private ProcessClock() {}

  /** Any thread may call. */
  public static long nanos() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment time = arena.allocate(JAVA_LONG, 2);
      long result = Syscall.CLOCK_GETTIME.call(CLOCK_PROCESS_CPUTIME_ID, time.address(), 0);
      Syscall.CLOCK_GETTIME.check(result, "the process's clock");
      return time.getAtIndex(JAVA_LONG, 0) * 1_000_000_000 + time.getAtIndex(JAVA_LONG, 1);
    }
  }
}
