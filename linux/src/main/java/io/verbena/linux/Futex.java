package io.verbena.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Sleeping on a 32-bit word that processes share. Any thread may wake; one at a time waits. */
public final class Futex {
  private static final int WAIT = 0;
  private static final int WAKE = 1;
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  private final long address;
  private final MemorySegment timespec = Arena.ofAuto().allocate(JAVA_LONG, 2);

  public Futex(long address) {
    this.address = address;
  }

  /** Sleeps while the word holds that value, at most so long. It may return early. */
  public void await(int value, long nanos) {
    timespec.setAtIndex(JAVA_LONG, 0, nanos / NANOS_PER_SECOND);
    timespec.setAtIndex(JAVA_LONG, 1, nanos % NANOS_PER_SECOND);
    Syscall.FUTEX.call(address, WAIT, value, timespec.address(), 0, 0);
  }

  public void wake() {
    Syscall.FUTEX.call(address, WAKE, 1);
  }
}
