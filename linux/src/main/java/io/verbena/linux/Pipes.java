package io.verbena.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Waits for the other end of a pipe or a socket to read what was written. Any thread may call. */
public final class Pipes {
  private static final long FIONREAD = 0x541B;
  private static final long SIOCOUTQ = 0x5411;
  private static final long PAUSE_NANOS = 100_000;

  private Pipes() {}

  /** For standard output and standard error, each for no longer than that. */
  public static void awaitOutputRead(Duration patience) {
    awaitEmpty(1, FIONREAD, patience.toNanos());
    awaitEmpty(2, FIONREAD, patience.toNanos());
  }

  static void awaitSocketRead(int descriptor) {
    awaitEmpty(descriptor, SIOCOUTQ, Long.MAX_VALUE);
  }

  private static void awaitEmpty(int descriptor, long question, long patienceNanos) {
    long start = System.nanoTime();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment unread = arena.allocate(JAVA_INT);
      while (Syscall.IOCTL.call(descriptor, question, unread.address()) == 0
          && unread.get(JAVA_INT, 0) > 0
          && System.nanoTime() - start < patienceNanos) {
        LockSupport.parkNanos(PAUSE_NANOS);
      }
    }
  }
}
