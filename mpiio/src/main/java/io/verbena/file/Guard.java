package io.verbena.file;

import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a sieve, which writes back what it has read, apart from all other writers of a file, in
 * this job or another. It uses the system's record locks, which also make a network file system
 * flush and revalidate its cache. They belong to a process, so all descriptors of one file in a JVM
 * share one guard. Any thread may call.
 *
 * <p>A writer either locks its range, or, to spare two system calls a write, holds a lease: a lock
 * on one byte past {@link Tiling#LIMIT}, kept until the next sync or change of view. A sieve locks
 * its range, and goes ahead only while it can also lock all of those bytes.
 */
final class Guard {
  private static final Map<Object, Guard> OPEN = new HashMap<>();
  private static final Duration PATIENCE = Duration.ofMinutes(10);
  private static final long SHORTEST_PAUSE_NANOS = 20_000;
  private static final long LONGEST_PAUSE_NANOS = 2_000_000;

  /** Writers under the lease share it. It is held alone for anything that takes or drops a lock. */
  private final ReentrantReadWriteLock turns = new ReentrantReadWriteLock();

  private final Lock together = turns.readLock();
  private final Lock alone = turns.writeLock();
  private int users;
  private @Nullable FileLock lease;

  /** Set once the file system has refused a lock. Then nobody can sieve. */
  private @Nullable IOException refusal;

  private Guard() {}

  static Guard of(Disk disk) {
    synchronized (OPEN) {
      Guard guard = OPEN.computeIfAbsent(disk.identity, _ -> new Guard());
      guard.users++;
      return guard;
    }
  }

  /** Closing any descriptor drops all of the process's locks on the file, so it waits its turn. */
  void close(Disk disk) throws IOException {
    alone.lock();
    try {
      disk.close();
      dropLease();
    } finally {
      alone.unlock();
      synchronized (OPEN) {
        if (--users == 0) {
          OPEN.remove(disk.identity);
        }
      }
    }
  }

  /** Runs work that writes only its own bytes. */
  long leased(Disk disk, Disk.Work work) throws IOException {
    together.lock();
    try {
      if (refusal != null || (lease != null && lease.isValid())) {
        return work.run();
      }
    } finally {
      together.unlock();
    }
    alone.lock();
    try {
      dropLease();
      long own = ThreadLocalRandom.current().nextLong(Tiling.LIMIT, Long.MAX_VALUE - 1);
      lease = await(disk, own, own + 1, false);
      return work.run();
    } finally {
      alone.unlock();
    }
  }

  /** Runs work under a lock on a range. Within other such work, that lock must cover the range. */
  long locked(Disk disk, long from, long to, boolean writes, Disk.Work work) throws IOException {
    if (turns.isWriteLockedByCurrentThread()) {
      return work.run();
    }
    alone.lock();
    try {
      dropLease();
      FileLock range = await(disk, from, to, !writes && disk.readable);
      try {
        return work.run();
      } finally {
        release(range);
      }
    } finally {
      alone.unlock();
    }
  }

  /** Within {@link #locked}: runs a step that writes back others' bytes, if that is safe now. */
  boolean trySieve(Disk disk, Failures.Step step) throws IOException {
    FileLock noLeases =
        disk.readable && disk.regular ? attempt(disk, Tiling.LIMIT, Long.MAX_VALUE, true) : null;
    if (noLeases == null) {
      return false;
    }
    try {
      step.run();
      return true;
    } finally {
      release(noLeases);
    }
  }

  /** Gives up the lease. A network file system then flushes what this host has written. */
  void settle() throws IOException {
    alone.lock();
    try {
      dropLease();
    } finally {
      alone.unlock();
    }
  }

  /** Takes a lock that no access needs. A network file system then drops what it has cached. */
  void refresh(Disk disk) throws IOException {
    alone.lock();
    try {
      dropLease();
      release(attempt(disk, Long.MAX_VALUE - 1, Long.MAX_VALUE, disk.readable));
    } finally {
      alone.unlock();
    }
  }

  /** Why the file system has no locks, as far as is known. */
  @Nullable IOException refusal() {
    together.lock();
    try {
      return refusal;
    } finally {
      together.unlock();
    }
  }

  private void dropLease() throws IOException {
    FileLock held = lease;
    lease = null;
    release(held);
  }

  private static void release(@Nullable FileLock lock) throws IOException {
    if (lock != null && lock.isValid()) {
      lock.release();
    }
  }

  /** It polls, since the system takes waiting threads of one process for a deadlock. */
  private @Nullable FileLock await(Disk disk, long from, long to, boolean shared)
      throws IOException {
    long start = System.nanoTime();
    boolean interrupted = false;
    try {
      while (true) {
        FileLock lock = attempt(disk, from, to, shared);
        long waited = System.nanoTime() - start;
        if (lock != null || refusal != null) {
          return lock;
        }
        if (waited > PATIENCE.toNanos()) {
          throw new IOException("it has been locked for " + PATIENCE.toMinutes() + " minutes");
        }
        interrupted |= Thread.interrupted();
        LockSupport.parkNanos(Math.clamp(waited / 8, SHORTEST_PAUSE_NANOS, LONGEST_PAUSE_NANOS));
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private @Nullable FileLock attempt(Disk disk, long from, long to, boolean shared)
      throws IOException {
    try {
      return refusal == null ? disk.tryLock(from, to, shared) : null;
    } catch (OverlappingFileLockException notByThisGuard) {
      throw new IOException("the program holds a lock of its own on the file", notByThisGuard);
    } catch (ClosedChannelException byInterrupt) {
      throw byInterrupt;
    } catch (IOException unsupported) {
      refusal = unsupported;
      return null;
    }
  }
}
