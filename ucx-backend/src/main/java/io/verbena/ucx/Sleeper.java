package io.verbena.ucx;

import io.verbena.spi.Memory;
import java.lang.foreign.MemorySegment;
import org.openucx.jucx.ucp.UcpWorker;

/** Sleeps on the worker's descriptor, under the transport's thread rules. */
final class Sleeper {
  private static final MemorySegment PPOLL = Native.libc("ppoll");
  private static final int POLLIN = 1;
  private static final long FOREVER = -1;

  /** A refusal may only clear an old wake-up, tick or doorbell, which the next poll covers. */
  private static final int TRIES = 4;

  /** So often in a row, a worker that will not be armed is simply polled again. */
  private static final int QUICK_RETRIES = 16;

  private static final long NAP_STEP_NANOS = 20_000;
  private static final long LONGEST_NAP_NANOS = 1_000_000;

  private final UcpWorker worker;
  private final long descriptor;
  private final long timeout;
  private volatile long nanos;
  private volatile boolean prepared;
  private int refusals;
  private boolean disturbed;
  private boolean closed;

  /** Takes room for a {@code struct pollfd} and for a {@code struct timespec}. */
  Sleeper(UcpWorker worker, long descriptor, long timeout) {
    this.worker = worker;
    this.descriptor = descriptor;
    this.timeout = timeout;
    Memory.putInt(descriptor, worker.getEventFD());
    Memory.putInt(descriptor + Integer.BYTES, POLLIN);
  }

  /** Notes that UCX has been given work, or has done some: it must be armed again. */
  void disturb() {
    disturbed = true;
  }

  /** Whether a sleep is under way that might miss what has happened since. */
  boolean isOutdated() {
    return prepared && disturbed;
  }

  /** UCX refuses while events are unread, but also for as long as a peer's ring stays full. */
  void prepare() {
    boolean armed = false;
    for (int tries = 0; tries < TRIES && !armed; tries++) {
      armed = Ucp.status(Ucp.ARM, worker.getNativeId(), 0, 0, 0) == Ucp.OK;
    }
    refusals = armed || disturbed ? 0 : Math.min(refusals + 1, Short.MAX_VALUE);
    nanos =
        armed
            ? FOREVER
            : Math.clamp((refusals - QUICK_RETRIES) * NAP_STEP_NANOS, 0, LONGEST_NAP_NANOS);
    disturbed = false;
    prepared = true;
  }

  /** A signal ends it early, which is harmless. */
  @SuppressWarnings("ThreadPriorityCheck") // The peer that must make room may need this core.
  void sleep() {
    long limit = nanos;
    if (limit == 0) {
      Thread.yield();
    } else {
      Memory.putLong(timeout + Long.BYTES, limit);
      Native.call(PPOLL, descriptor, 1, limit == FOREVER ? 0 : timeout, 0);
    }
    prepared = false;
  }

  synchronized void wake() {
    if (!closed) {
      worker.signal();
    }
  }

  synchronized void close() {
    closed = true;
  }
}
