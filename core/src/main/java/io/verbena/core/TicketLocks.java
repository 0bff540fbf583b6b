package io.verbena.core;

import io.verbena.spi.Link;
import io.verbena.spi.Memory;

/**
 * The shared and exclusive locks of a window's parts, granted in turn. It needs only an atomic
 * addition on the {@link ControlBlock}: by a device, by this processor, or by the target's.
 *
 * <p>One word counts the tickets drawn and one those served, exclusive ones in the low half and
 * shared ones in the high. An exclusive ticket waits for all earlier ones, a shared ticket only for
 * the exclusive. Both words wrap alike.
 */
final class TicketLocks {
  static final long EXCLUSIVE = 1;
  static final long SHARED = 1L << Integer.SIZE;

  private static final String QUERY = "lock";
  private static final String AWAITED = "the lock of";

  private final Engine engine;
  private final Origin origin;
  private final DeviceAtomics atomics;

  TicketLocks(Origin origin, DeviceAtomics atomics) {
    engine = origin.engine;
    this.origin = origin;
    this.atomics = atomics;
  }

  private boolean isMapped(Target target) {
    return atomics.route == null && target.control != 0;
  }

  private static boolean isTurnOf(long ticket, long kind, long served) {
    return kind == EXCLUSIVE ? served == ticket : (int) served == (int) ticket;
  }

  /** Returns with the lock, or with the engine down. */
  void acquire(Target target, long kind) {
    if (!isMapped(target)) {
      acquireFromAfar(target, kind);
      return;
    }
    long ticket = Memory.getAndAddLong(target.control + ControlBlock.TICKETS, kind);
    long served = target.control + ControlBlock.SERVED;
    if (!isTurnOf(ticket, kind, Memory.getLongAcquire(served))) {
      engine.waiting.await(
          new Condition.Named(
              AWAITED,
              target.rank,
              () ->
                  engine.downBecause != null
                      || isTurnOf(ticket, kind, Memory.getLongAcquire(served))),
          Waiting.FOREVER);
    }
  }

  private void acquireFromAfar(Target target, long kind) {
    long[] words = draw(target, kind);
    long ticket = words[0];
    if (!isTurnOf(ticket, kind, words[1])) {
      engine.waiting.inquire(
          new Condition.Named(
              AWAITED, target.rank, () -> isTurnOf(ticket, kind, draw(target, 0)[1])));
    }
  }

  /** Whether it asks whose turn it is, which a rank may do forever and still be stalled. */
  static boolean isQuery(Access access) {
    return access.call.equals(QUERY);
  }

  /** Adds to the tickets, and gives what they and the served were, valid until the next access. */
  private long[] draw(Target target, long kind) {
    Access access = origin.open(QUERY, target);
    add(access, target, ControlBlock.TICKETS, kind);
    if (atomics.route != null) {
      add(access, target, ControlBlock.SERVED, 0);
    }
    access.endPart();
    engine.waiting.finish(access, 1);
    origin.recycle(access);
    return access.words;
  }

  /**
   * Whether a release needs no flush before it. An atomic instruction follows the stores before it,
   * and so does a frame the frames.
   */
  boolean releaseConfirms(Target target) {
    return isMapped(target)
        ? !target.isBusy()
        : atomics.route == null && target.pending.isEmpty() && !target.hasUnconfirmedPuts;
  }

  /** The epoch's accesses are complete, or it confirms them. It is not waited for here. */
  void release(Target target, long kind) {
    if (isMapped(target)) {
      Memory.getAndAddLong(target.control + ControlBlock.SERVED, kind);
      return;
    }
    Access release = origin.open("unlock", target);
    release.owner = origin;
    // Its answer proves as much as a flush's.
    target.hasUnconfirmedFrames &= atomics.route != null;
    add(release, target, ControlBlock.SERVED, kind);
    release.endPart();
  }

  private void add(Access access, Target target, int word, long delta) {
    if (atomics.route == null) {
      access.ask(target.rank, WindowFrames.ADD_TO_LOCK, word, delta);
      return;
    }
    PartTable parts = origin.parts;
    Link link = atomics.linkTo(target.rank);
    access.addPart();
    link.fetchAndAdd(
        parts.controlKey(target.rank, atomics.route),
        parts.control(target.rank) + word,
        delta,
        access);
    link.flush(false);
  }
}
