package io.verbena.launcher.rank;

import io.verbena.linux.Affinity;
import io.verbena.linux.Linux;
import io.verbena.spi.Threads;
import java.io.File;
import java.util.BitSet;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Holds one thread to the rank's share of the CPUs. Threads inherit the CPUs of the thread that
 * starts them, and Java announces no thread's start, so under {@code auto} a watcher looks for new
 * ones ten times a second. Any thread may call.
 */
final class Binding implements Runnable {
  private static final long WATCH_NANOS = 100_000_000;
  private static final long NO_THREAD = -1;

  private final BitSet share;
  private final String mode;
  private BitSet unboundCpus = new BitSet();
  private volatile @Nullable Thread bound;
  private long boundId;

  Binding(BitSet share, String mode) {
    this.share = share;
    this.mode = mode;
  }

  synchronized void bindCallingThread() {
    Thread caller = Thread.currentThread();
    if (share.isEmpty()
        || mode.equals("none")
        || !Linux.isAvailable()
        || caller.isVirtual()
        || bound != null) {
      return;
    }
    boundId = Affinity.callingThread();
    unboundCpus = Affinity.get(boundId);
    bound = caller;
    if (mode.equals("auto")) {
      Threads.start("binding", this);
    }
    // A refusal costs only speed.
    Affinity.set(boundId, share);
  }

  synchronized void release() {
    if (bound != null) {
      bound = null;
      freeThreadsExcept(NO_THREAD);
    }
  }

  @Override
  public void run() {
    ThreadGroup root = Thread.currentThread().getThreadGroup();
    while (root.getParent() != null) {
      root = root.getParent();
    }
    Thread[] threads = new Thread[256];
    long newestSeen = Thread.currentThread().threadId();
    while (bound != null) {
      LockSupport.parkNanos(WATCH_NANOS);
      int count = root.enumerate(threads);
      long newest = newestSeen;
      for (int i = 0; i < count; i++) {
        if (isProgramThread(threads[i])) {
          release();
          return;
        }
        newest = Math.max(newest, threads[i].threadId());
      }
      if (newest != newestSeen) {
        newestSeen = newest;
        freeHelpers();
      }
    }
  }

  /**
   * Pool workers and the carriers of virtual threads count. The JDK keeps its own housekeepers in
   * the root group and in one for cleaners and the like.
   */
  private boolean isProgramThread(Thread thread) {
    ThreadGroup group = thread.getThreadGroup();
    return !thread.equals(bound)
        && group != null
        && group.getParent() != null
        && !"InnocuousThreadGroup".equals(group.getName())
        && !thread.getName().startsWith("verbena-");
  }

  private synchronized void freeHelpers() {
    freeThreadsExcept(boundId);
  }

  /** Goes round again, because a thread may start another just before it is freed. */
  private void freeThreadsExcept(long kept) {
    for (boolean freed = !unboundCpus.equals(share); freed; ) {
      freed = false;
      String[] ids = new File("/proc/self/task").list();
      for (int i = 0; ids != null && i < ids.length; i++) {
        long id = Long.parseLong(ids[i]);
        if (id != kept && Affinity.get(id).equals(share)) {
          freed |= Affinity.set(id, unboundCpus) && !Affinity.get(id).equals(share);
        }
      }
    }
  }
}
