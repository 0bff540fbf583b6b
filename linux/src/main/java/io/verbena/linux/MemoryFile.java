package io.verbena.linux;

import java.lang.foreign.Arena;

/**
 * A memfd: memory that processes of one user share, which has no name to clean up and vanishes with
 * its last user. Any thread may call. Failures are {@link java.io.UncheckedIOException}s.
 */
public final class MemoryFile implements AutoCloseable {
  private static final int MFD_CLOEXEC = 1;
  private static final int AT_FDCWD = -100;
  private static final int O_RDWR_CLOEXEC = 0x80002;
  private static final int PROT_READ_WRITE = 3;
  private static final int MAP_SHARED = 1;
  private static final int PUNCH_HOLE_KEEP_SIZE = 3;
  private static final int EINTR = 4;

  /** A signal undoes the whole of a fallocate, so one call must stay short. */
  private static final long COMMIT_STEP = 16 << 20;

  private final int descriptor;

  private MemoryFile(long descriptor) {
    this.descriptor = (int) descriptor;
  }

  /** An empty file. The name shows in {@code /proc} only. */
  public static MemoryFile create(String name) {
    try (Arena arena = Arena.ofConfined()) {
      long result = Syscall.MEMFD_CREATE.call(arena.allocateFrom(name).address(), MFD_CLOEXEC, 0);
      return new MemoryFile(Syscall.MEMFD_CREATE.check(result, name));
    }
  }

  /** Opens the file that another process holds. */
  public static MemoryFile open(long pid, int descriptor) {
    String path = "/proc/" + pid + "/fd/" + descriptor;
    try (Arena arena = Arena.ofConfined()) {
      long result =
          Syscall.OPENAT.call(AT_FDCWD, arena.allocateFrom(path).address(), O_RDWR_CLOEXEC);
      return new MemoryFile(Syscall.OPENAT.check(result, path));
    }
  }

  public int descriptor() {
    return descriptor;
  }

  /** Sets the length. Pages take memory only once they are touched or committed. */
  public void resize(long bytes) {
    Syscall.FTRUNCATE.check(Syscall.FTRUNCATE.call(descriptor, bytes, 0), bytes + " bytes");
  }

  /** Backs a range now, so that a shortage is an error here and not a signal on first touch. */
  public void commit(long offset, long bytes) {
    for (long done = 0; done < bytes; ) {
      long step = Math.min(COMMIT_STEP, bytes - done);
      long result = Syscall.FALLOCATE.call(descriptor, 0, offset + done, step, 0, 0);
      if (result != -EINTR) {
        Syscall.FALLOCATE.check(result, bytes + " bytes");
        done += step;
      }
    }
  }

  /** Returns a range's pages to the system, in every process. It then reads as zeros. */
  public void discard(long offset, long bytes) {
    long result = Syscall.FALLOCATE.call(descriptor, PUNCH_HOLE_KEEP_SIZE, offset, bytes, 0, 0);
    Syscall.FALLOCATE.check(result, "a hole of " + bytes + " bytes");
  }

  /** Maps a range and gives its address. The mapping outlives {@link #close}. */
  public long map(long offset, long bytes) {
    long result = Syscall.MMAP.call(0, bytes, PROT_READ_WRITE, MAP_SHARED, descriptor, offset);
    return Syscall.MMAP.check(result, bytes + " bytes");
  }

  public static void unmap(long address, long bytes) {
    Syscall.MUNMAP.check(Syscall.MUNMAP.call(address, bytes, 0), bytes + " bytes");
  }

  @Override
  public void close() {
    Syscall.CLOSE.check(Syscall.CLOSE.call(descriptor, 0, 0), "shared memory");
  }
}
