package io.verbena.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** SIGUSR1, which ends a JVM that has no handler for it. Any thread may call. */
public final class UserSignal {
  private static final long SIGUSR1 = 10;
  private static final long SIG_DFL = 0;
  private static final long SIG_IGN = 1;

  /** The kernel's {@code struct sigaction}: the handler, flags, a restorer and a mask. */
  private static final int ACTION_WORDS = 4;

  private UserSignal() {}

  /** A handler of the program's stays. */
  public static void ignore() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment action = arena.allocate(JAVA_LONG, ACTION_WORDS);
      Syscall.RT_SIGACTION.call(SIGUSR1, 0, action.address(), Long.BYTES, 0, 0);
      if (action.get(JAVA_LONG, 0) == SIG_DFL) {
        action.set(JAVA_LONG, 0, SIG_IGN);
        Syscall.RT_SIGACTION.call(SIGUSR1, action.address(), 0, Long.BYTES, 0, 0);
      }
    }
  }
}
