package io.verbena.verbs;

import java.util.concurrent.atomic.AtomicLong;

/** A reentrant lock that costs one atomic instruction, as that of an adapter's library does. */
final class SpinLock implements AutoCloseable {
  private final AtomicLong owner = new AtomicLong();
  private int depth;

  @SuppressWarnings("ThreadPriorityCheck") // The holder may be waiting for this core.
  SpinLock enter() {
    long thread = Thread.currentThread().threadId();
    while (owner.getOpaque() != thread && !owner.compareAndSet(0, thread)) {
      Thread.yield();
    }
    depth++;
    return this;
  }

  @Override
  public void close() {
    if (--depth == 0) {
      owner.setRelease(0);
    }
  }
}
