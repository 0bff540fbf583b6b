package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Assertion;
import io.verbena.Communicator;
import io.verbena.Epoch;
import io.verbena.ErrorKind;
import io.verbena.Op;
import io.verbena.Span;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which epochs this rank has open on a window, and the calls that open and close them. Its methods
 * need the lock held; those of the {@link Epoch}s that it gives out take it.
 */
final class Epochs {
  private enum Mode {
    NONE("no epoch"),
    FENCE("the epoch of a fence"),
    GROUP("an epoch from start()"),
    LOCKS("an epoch of a lock"),
    ALL_LOCKS("an epoch from lockAll()");

    final String words;

    Mode(String words) {
      this.words = words;
    }
  }

  static final Fault CLOSED = new Fault(ErrorKind.CLOSED, "the window is closed");

  private static final int FENCING = 1;
  private static final int CLOSING_WINDOW = 2;

  /** What the fast paths look at: whether all ranks may be accessed, and flushed. */
  boolean coversAll;

  boolean isPassive;

  /** Whether anything was accessed since the last fence. Until then another epoch may open. */
  boolean wasUsed;

  /** Of a fence or a close: it tells each rank which of the two the others are in. */
  final SpanCollective meeting;

  final TicketLocks locks;

  private final Engine engine;
  private final Origin origin;

  private final int[] purposes = new int[1];
  private Mode mode = Mode.NONE;
  private int heldLocks;

  /** How many completions the open exposure still awaits; negative if none is open. */
  private int awaitedOrigins = -1;

  private @Nullable Fault lossOfOrigin;
  private boolean isFencing;
  private boolean isClosed;

  Epochs(Origin origin, TicketLocks locks, CoreCommunicator own) {
    engine = origin.engine;
    this.origin = origin;
    this.locks = locks;
    Span both = Span.of(purposes);
    meeting = new SpanCollective(own).call.allReduce(both, both, Op.BITWISE_OR).operation;
  }

  @Nullable Fault unusable() {
    return isClosed ? CLOSED : origin.bar();
  }

  private void enter(Mode next, boolean allAreOpen) {
    mode = next;
    coversAll = allAreOpen;
    isPassive = next == Mode.LOCKS || next == Mode.ALL_LOCKS;
    wasUsed = false;
  }

  private static Fault outOfTurn(String cause) {
    return new Fault(ErrorKind.EPOCH, cause);
  }

  private void require(@Nullable Fault objection, String call) {
    if (objection != null) {
      throw origin.explain(objection, call);
    }
  }

  private @Nullable Fault objectionToRank(int rank) {
    if (rank == Communicator.NULL_RANK) {
      return null;
    }
    return Checks.isRank(rank, origin.size)
        ? origin.lossOf(rank)
        : Checks.badRank(ErrorKind.RANK, "target", rank, origin.size);
  }

  @Nullable Fault objectionToAccess(int rank, boolean needsLock) {
    Fault objection = unusable();
    objection = objection != null ? objection : objectionToRank(rank);
    if (objection != null) {
      return objection;
    }
    if (mode == Mode.NONE) {
      return outOfTurn("no epoch is open: call fence(), start() or a lock first");
    }
    if (needsLock && !isPassive) {
      return outOfTurn("it needs an epoch of a lock, but " + mode.words + " is open");
    }
    if (rank != Communicator.NULL_RANK && !coversAll && !origin.target(rank).isNamed) {
      return outOfTurn(
          "rank " + rank + (isPassive ? " is not locked" : " is not among the targets of start()"));
    }
    return null;
  }

  /** Whether an epoch of that mode may open. */
  private @Nullable Fault objectionTo(Mode next) {
    Fault objection = unusable();
    if (objection != null) {
      return objection;
    }
    if (isFencing) {
      return outOfTurn("another thread is in a fence of this window");
    }
    if (mode == Mode.FENCE && wasUsed && next != Mode.FENCE) {
      return outOfTurn("the accesses since the last fence need another fence first");
    }
    if (next == Mode.FENCE && awaitedOrigins >= 0) {
      return outOfTurn("an epoch from post() is still open");
    }
    boolean isFree =
        mode == Mode.NONE || mode == Mode.FENCE || (mode == Mode.LOCKS && next == mode);
    return isFree ? null : outOfTurn(mode.words + " is still open");
  }

  private static boolean has(Assertion[] assertions, Assertion wanted) {
    boolean found = false;
    for (Assertion assertion : assertions) {
      found |= requireNonNull(assertion, "assertion") == wanted;
    }
    return found;
  }

  void fence(Assertion[] assertions) {
    boolean opens = !has(assertions, Assertion.NO_SUCCEED);
    require(objectionTo(Mode.FENCE), "fence()");
    Fault failure = beginMeeting("fence()", FENCING);
    engine.waiting.finish(meeting, 1);
    Fault broken = endMeeting();
    enter(opens && !isClosed ? Mode.FENCE : Mode.NONE, opens && !isClosed);
    require(broken != null ? broken : failure, "fence()");
  }

  /** Completes all accesses and joins the other ranks, even if one of the accesses has failed. */
  private @Nullable Fault beginMeeting(String call, int purpose) {
    isFencing = true;
    enter(Mode.NONE, false);
    Fault failure = completeAll(call);
    if (engine.downBecause == null) {
      purposes[0] = purpose;
      meeting.launchInOrder();
    }
    return failure;
  }

  /** If some ranks have closed the window, it is closed for all, or they would use freed memory. */
  @Nullable Fault endMeeting() {
    isFencing = false;
    Fault broken = meeting.retire();
    if (broken == null && purposes[0] == (FENCING | CLOSING_WINDOW)) {
      broken =
          new Fault(
              ErrorKind.MISMATCH,
              isClosed ? "another rank is in a fence" : "another rank is closing the window");
      purposes[0] = 0;
      isClosed = true;
    }
    return broken;
  }

  private @Nullable Fault completeAll(String call) {
    Fault failure = origin.flush(call, null, Access.Turn.CONFIRM);
    Fault dropped = origin.dropLandings();
    return failure != null ? failure : dropped;
  }

  /** Refuses if epochs are open. Otherwise the window may be freed after the {@link #meeting}. */
  @Nullable Fault beginClosing() {
    if (isClosed) {
      return null;
    }
    if (origin.bar() == null) {
      require(objectionTo(Mode.FENCE), "close()");
    }
    isClosed = true;
    return beginMeeting("close()", CLOSING_WINDOW);
  }

  void flush(int rank, Access.Turn turn) {
    Fault objection = objectionToAccess(rank, true);
    if (objection == null && rank != Communicator.NULL_RANK) {
      objection = origin.flush("flush", origin.target(rank), turn);
    }
    if (objection != null) {
      String call = turn == Access.Turn.CONFIRM ? "flush(" : "flushLocal(";
      require(objection, call + Checks.rankName(rank) + ")");
    }
  }

  void flushAll(Access.Turn turn) {
    String call = turn == Access.Turn.CONFIRM ? "flushAll()" : "flushLocalAll()";
    require(objectionToAccess(Communicator.NULL_RANK, true), call);
    require(origin.flush(call, null, turn), call);
  }

  Epoch lock(int rank, long kind, Assertion[] assertions) {
    boolean takes = !has(assertions, Assertion.NO_CHECK) && rank != Communicator.NULL_RANK;
    Fault objection = objectionTo(Mode.LOCKS);
    objection = objection != null ? objection : objectionToRank(rank);
    if (objection == null && rank >= 0 && origin.target(rank).isLocked) {
      objection = outOfTurn("this rank has locked rank " + rank + " already");
    }
    if (objection == null) {
      Target target = rank >= 0 ? origin.target(rank) : null;
      heldLocks++;
      enter(Mode.LOCKS, false);
      if (target != null) {
        target.isLocked = true;
        objection = takes ? locks.acquire(target, kind) : null;
        target.isLocked = objection == null;
        target.isNamed = objection == null;
      }
      if (objection == null) {
        return new Lock(target);
      }
      if (--heldLocks == 0) {
        enter(Mode.NONE, false);
      }
    }
    String call = kind == TicketLocks.SHARED ? "lockShared(" : "lockExclusive(";
    throw origin.explain(objection, call + Checks.rankName(rank) + ")");
  }

  /** It leaves out the ranks that are lost. */
  Epoch lockAll(Assertion[] assertions) {
    boolean takes = !has(assertions, Assertion.NO_CHECK);
    require(objectionTo(Mode.ALL_LOCKS), "lockAll()");
    enter(Mode.ALL_LOCKS, false);
    // One at a time and in one order, or two of these could wait for each other through writers.
    for (int rank = 0; takes && rank < origin.size; rank++) {
      Fault failure =
          origin.isLost(rank) ? null : locks.acquire(origin.target(rank), TicketLocks.SHARED);
      if (failure != null && (origin.bar() != null || !origin.isLost(rank))) {
        unlockAll();
        require(failure, "lockAll()");
      }
    }
    coversAll = true;
    return new Open() {
      @Override
      @Nullable Fault end() {
        coversAll = false;
        Fault failure = completeAll(CLOSING);
        unlockAll();
        return failure;
      }
    };
  }

  private void unlockAll() {
    for (Target target : origin.targets) {
      if (target != null) {
        locks.release(target);
      }
    }
    enter(Mode.NONE, false);
  }

  private List<Target> group(String call, int[] ranks) {
    List<Target> group = new ArrayList<>(ranks.length);
    BitSet seen = new BitSet();
    for (int rank : ranks) {
      if (!Checks.isRank(rank, origin.size)) {
        require(Checks.badRank(ErrorKind.RANK, "member", rank, origin.size), call);
      }
      if (seen.get(rank)) {
        require(new Fault(ErrorKind.RANK, "rank " + rank + " is named twice"), call);
      }
      require(origin.lossOf(rank), call);
      seen.set(rank);
      group.add(origin.target(rank));
    }
    return group;
  }

  Epoch start(int[] ranks) {
    require(objectionTo(Mode.GROUP), "start()");
    List<Target> group = group("start()", ranks);
    enter(Mode.GROUP, false);
    for (Target target : group) {
      Condition posted = () -> target.posts > 0 || origin.objectionTo(target.rank) != null;
      engine.waiting.await(new Condition.Named("post() on", target.rank, posted), Waiting.FOREVER);
      Fault failure = origin.objectionTo(target.rank);
      if (failure != null) {
        enter(Mode.NONE, false);
        require(failure, "start()");
      }
    }
    for (Target target : group) {
      target.posts--;
      target.isNamed = true;
    }
    return new Open() {
      @Override
      @Nullable Fault end() {
        group.forEach(target -> target.isNamed = false);
        Fault failure = completeAll(CLOSING);
        tell(group, WindowFrames.COMPLETED);
        enter(Mode.NONE, false);
        return failure;
      }
    };
  }

  private void tell(List<Target> group, int news) {
    for (int index = 0; index < group.size() && engine.downBecause == null; index++) {
      Target target = group.get(index);
      target.peer().tell(Frames.header(news, target.windowId), 0);
    }
  }

  Epoch.Exposure post(int[] ranks) {
    require(unusable(), "post()");
    if (awaitedOrigins >= 0) {
      require(outOfTurn("an epoch from post() is still open"), "post()");
    }
    List<Target> group = group("post()", ranks);
    if (mode == Mode.FENCE || isFencing) {
      require(objectionTo(Mode.GROUP), "post()");
      enter(Mode.NONE, false);
    }
    awaitedOrigins = group.size();
    lossOfOrigin = null;
    group.forEach(target -> target.isAwaited = true);
    tell(group, WindowFrames.POSTED);
    return new Exposure();
  }

  void onPosted(Peer peer) {
    origin.target(origin.ranks.rankOf(peer.rank)).posts++;
  }

  void onCompleted(Peer peer) {
    stopAwaiting(origin.target(origin.ranks.rankOf(peer.rank)));
  }

  private void stopAwaiting(Target target) {
    if (target.isAwaited) {
      target.isAwaited = false;
      awaitedOrigins--;
    }
  }

  void onTrouble() {
    origin.onTrouble();
    for (Target target : origin.targets) {
      if (target != null && target.isAwaited && origin.objectionTo(target.rank) != null) {
        lossOfOrigin = origin.objectionTo(target.rank);
        stopAwaiting(target);
      }
    }
  }

  /** An epoch that ends once. */
  private abstract class Open implements Epoch {
    static final String CLOSING = "Epoch.close()";

    boolean hasEnded;

    abstract @Nullable Fault end();

    @Override
    public final void close() {
      engine.lock.enter();
      try {
        if (!hasEnded) {
          hasEnded = true;
          require(end(), CLOSING);
        }
      } catch (HandledException e) {
        throw e.handledOutside(engine.lock);
      } finally {
        engine.lock.exit();
      }
    }
  }

  private final class Lock extends Open {
    private final @Nullable Target target;

    Lock(@Nullable Target target) {
      this.target = target;
    }

    @Override
    @Nullable Fault end() {
      Fault failure = null;
      if (target != null) {
        target.isNamed = false;
        failure = unlock(target);
        target.isLocked = false;
      }
      if (--heldLocks == 0) {
        Fault dropped = origin.dropLandings();
        failure = failure != null ? failure : dropped;
        enter(Mode.NONE, false);
      }
      return failure;
    }

    private @Nullable Fault unlock(Target locked) {
      if (locked.ticketKind != 0 && engine.downBecause == null && locks.releaseConfirms(locked)) {
        locks.release(locked);
        boolean isDone = !locked.isBusy() && !origin.hasNews;
        return isDone ? null : origin.flush(CLOSING, locked, Access.Turn.COMPLETE);
      }
      Fault failure = origin.flush(CLOSING, locked, Access.Turn.CONFIRM);
      locks.release(locked);
      return failure;
    }
  }

  private final class Exposure extends Open implements Epoch.Exposure, Condition {
    @Override
    public boolean isMet() {
      return awaitedOrigins == 0 || engine.downBecause != null;
    }

    @Override
    @Nullable Fault end() {
      if (!Unwinding.await(this, engine.waiting)) {
        return null;
      }
      awaitedOrigins = -1;
      return engine.downBecause != null ? engine.downBecause : lossOfOrigin;
    }

    @Override
    public boolean tryClose() {
      engine.lock.enter();
      try {
        if (!hasEnded && engine.waiting.await(this, 0)) {
          hasEnded = true;
          require(end(), "tryClose()");
        }
        return hasEnded;
      } catch (HandledException e) {
        throw e.handledOutside(engine.lock);
      } finally {
        engine.lock.exit();
      }
    }
  }
}
