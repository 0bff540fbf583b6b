package io.verbena.linux;

/** The security module that limits who may read a process's memory. Any thread may call. */
public final class Yama {
  private static final long PR_SET_PTRACER = 0x59616d61;

  private Yama() {}

  /**
   * Lets that process and its descendants copy from and to this one. A kernel without Yama refuses
   * the call and needs none, so the result is ignored.
   */
  public static void admitDescendantsOf(long pid) {
    Syscall.PRCTL.call(PR_SET_PTRACER, pid, 0);
  }
}
