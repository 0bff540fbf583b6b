package io.verbena.linux;

/**
 * A full memory fence on every thread of this process at once, so that the common side of a
 * handshake needs none of its own. Any thread may call.
 */
public final class ProcessFence {
  private static final int PRIVATE_EXPEDITED = 8;
  private static final int REGISTER_PRIVATE_EXPEDITED = 16;

  private ProcessFence() {}

  /** Tells whether {@link #fence} works. The first call can take tens of milliseconds. */
  public static boolean register() {
    return Syscall.MEMBARRIER.call(REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0;
  }

  public static void fence() {
    Syscall.MEMBARRIER.check(Syscall.MEMBARRIER.call(PRIVATE_EXPEDITED, 0, 0), "this process");
  }
}
