package io.verbena.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Copies to and from another process, which needs permission to trace it. One thread at a time may
 * call. Each copy gives zero, or the negated errno.
 */
public final class ProcessMemory {
  private static final int IOVEC_BYTES = 16;

  private final long pid;
  private final MemorySegment iovecs = Arena.ofAuto().allocate(JAVA_LONG, 4);

  public ProcessMemory(long pid) {
    this.pid = pid;
  }

  public long read(long remote, long local, long bytes) {
    return copy(Syscall.PROCESS_VM_READV, remote, local, bytes);
  }

  public long write(long remote, long local, long bytes) {
    return copy(Syscall.PROCESS_VM_WRITEV, remote, local, bytes);
  }

  private long copy(Syscall call, long remote, long local, long bytes) {
    for (long done = 0; done < bytes; ) {
      iovecs.setAtIndex(JAVA_LONG, 0, local + done);
      iovecs.setAtIndex(JAVA_LONG, 1, bytes - done);
      iovecs.setAtIndex(JAVA_LONG, 2, remote + done);
      iovecs.setAtIndex(JAVA_LONG, 3, bytes - done);
      long result = call.call(pid, iovecs.address(), 1, iovecs.address() + IOVEC_BYTES, 1, 0);
      if (result < 0) {
        return result;
      }
      done += result;
    }
    return 0;
  }
}
