package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.ErrorKind;
import io.verbena.spi.Link;
import io.verbena.spi.Memory;
import org.jspecify.annotations.Nullable;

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

  /** After a loss, a wait this long is a reason to ask who is ahead. */
  private static final long DOUBT_NANOS = 50_000_000;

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

  /** Returns with the lock, or else with the reason why it will never come. */
  @Nullable Fault acquire(Target target, long kind) {
    long served;
    if (isMapped(target)) {
      target.ticket = Memory.getAndAddLong(target.control + ControlBlock.TICKETS, kind);
      served = Memory.getLongAcquire(target.control + ControlBlock.SERVED);
    } else {
      target.isDrawing = true;
      long[] words = draw(target, kind);
      target.isDrawing = false;
      Fault failure = origin.objectionTo(target.rank);
      if (failure != null) {
        return failure;
      }
      target.ticket = words[0];
      served = words[1];
    }
    target.ticketKind = kind;
    return isTurnOf(target.ticket, kind, served) ? null : awaitTurn(target);
  }

  private @Nullable Fault awaitTurn(Target target) {
    do {
      long start = System.nanoTime();
      Condition over =
          new Condition.Named(
              AWAITED,
              target.rank,
              () ->
                  isOver(target)
                      || (origin.standing.isBroken() && System.nanoTime() - start > DOUBT_NANOS));
      if (isMapped(target)) {
        engine.waiting.await(over, Waiting.FOREVER);
      } else {
        engine.waiting.inquire(over);
      }
    } while (origin.standing.isBroken() && !isOver(target) && isSurvivorAhead(target));
    boolean isTurn = !origin.standing.isBroken() || isOver(target);
    Fault failure = origin.objectionTo(target.rank);
    if (failure == null && !isTurn) {
      String cause = requireNonNull(origin.lossOf(origin.standing.lost().getFirst())).cause();
      failure =
          new Fault(
              ErrorKind.PEER_LOST,
              "a lost rank held or awaited the lock of rank " + target.rank + "; " + cause);
    }
    if (failure != null) {
      target.ticketKind = 0;
    }
    return failure;
  }

  /** Whether this rank's turn has come, or the window or its target has failed. */
  private boolean isOver(Target target) {
    if (origin.objectionTo(target.rank) != null) {
      return true;
    }
    long served =
        isMapped(target)
            ? Memory.getLongAcquire(target.control + ControlBlock.SERVED)
            : draw(target, 0)[1];
    return isTurnOf(target.ticket, target.ticketKind, served);
  }

  /** If none is, and the turn still does not come, the ticket before it is that of a dead rank. */
  private boolean isSurvivorAhead(Target target) {
    long lock = WindowFrames.pair(target.rank, target.ticketKind == EXCLUSIVE ? 1 : 0);
    for (int rank = 0; rank < origin.size && origin.bar() == null; rank++) {
      if (rank != origin.rank && !origin.isLost(rank)) {
        Access question = origin.open(QUERY, null);
        question.ask(rank, WindowFrames.ASK_IF_AHEAD, lock, target.ticket);
        question.endPart();
        engine.waiting.finish(question, 1);
        origin.recycle(question);
        if (question.received > 0) {
          return true;
        }
      }
    }
    return false;
  }

  /** The answer is empty unless this rank may have a ticket that the asker's has to wait for. */
  void onAsked(Peer peer, int answerId, long lock, long ticket) {
    int owner = WindowFrames.high(lock);
    Target target = Checks.isRank(owner, origin.size) ? origin.targets[owner] : null;
    boolean mayBeAhead =
        target != null
            && (target.ticketKind == 0
                // Its draw or its release may be on the way.
                ? target.isDrawing || !target.pending.isEmpty()
                : ticket - target.ticket > 0
                    && ((int) lock != 0 || target.ticketKind == EXCLUSIVE));
    WindowFrames.openAnswer(peer, answerId, mayBeAhead ? Long.BYTES : 0);
    peer.dispatch();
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

  /** Gives up any ticket. The epoch's accesses are complete, or it confirms them, unawaited. */
  void release(Target target) {
    long kind = target.ticketKind;
    target.ticketKind = 0;
    if (kind == 0 || engine.downBecause != null || origin.isLost(target.rank)) {
      return;
    }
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
