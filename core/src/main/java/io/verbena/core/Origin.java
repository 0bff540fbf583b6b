package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.ErrorHandler;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The accesses that this rank has under way in one window, and the flushes that wait for them. A
 * flush stands in line behind the earlier accesses to its target, so later ones never hold it up.
 */
final class Origin implements Operation.Owner {
  /** Past this, a new access waits. It bounds the buffers here, and the answers at the targets. */
  private static final long MAX_LOAD = 4 << 20;

  final Engine engine;
  final Roster ranks;
  final int rank;
  final int size;
  final PartTable parts;
  final Standing standing;
  volatile ErrorHandler errorHandler = ErrorHandler.THROW;

  /** Made on first use, since each may open a link. */
  final @Nullable Target[] targets;

  /** Whether a flush has results to land or a failure to report, though no target is busy. */
  boolean hasNews;

  private final CoreCommunicator maker;
  private final Fifo<Target> busy = new Fifo<>();
  private final Spares<Access> spares = new Spares<>();
  private final List<Landing> landings = new ArrayList<>();
  private @Nullable Fault unreported;

  /** The lost targets that had accesses under way, of which no flush has told yet. */
  private final BitSet interrupted = new BitSet(0);

  private long load;

  /**
   * @param standing of the window's own communicator
   */
  Origin(CoreCommunicator maker, Standing standing, PartTable parts) {
    this.maker = maker;
    this.standing = standing;
    engine = maker.engine;
    ranks = maker.members;
    rank = ranks.rankOf(engine.rank);
    size = ranks.size();
    this.parts = parts;
    targets = new Target[size];
  }

  Target target(int rank) {
    Target target = targets[rank];
    if (target == null) {
      target = new Target(ranks, rank, parts);
      if (standing.isBroken() && objectionTo(rank) != null) {
        target.mapped = 0;
      }
      targets[rank] = target;
    }
    return target;
  }

  /** The exception for a failed call. Whoever throws it first lets it be handled. */
  MpiException explain(Fault cause, String call) {
    return HandledException.of(cause.inCall(engine.rank, call), maker, errorHandler);
  }

  boolean isLost(int member) {
    return engine.losses.isLost(ranks.jobRank(member));
  }

  @Nullable Fault lossOf(int member) {
    return isLost(member) ? standing.faultOf(ranks.jobRank(member)) : null;
  }

  /** Why nothing can begin in the window, or null. */
  @Nullable Fault bar() {
    return engine.downBecause != null ? engine.downBecause : standing.bar;
  }

  /** The same, for something that needs one rank. */
  @Nullable Fault objectionTo(int member) {
    Fault bar = bar();
    return bar != null ? bar : lossOf(member);
  }

  /** Closes the fast paths that a loss or a bar has made wrong, and awaits nothing of the lost. */
  void onTrouble() {
    hasNews = true;
    for (Target target : targets) {
      if (target != null && objectionTo(target.rank) != null) {
        target.mapped = 0;
      }
      if (target != null && target.isBusy() && isLost(target.rank)) {
        interrupted.set(target.rank);
        target.hasUnconfirmedFrames = false;
        target.hasUnconfirmedPuts = false;
        if (target.isSettled()) {
          busy.remove(target);
        }
      }
    }
  }

  /**
   * Makes a question a part of an open access. If that rank is or gets lost, there is no answer.
   */
  void askIfAlive(Access whole, int member, int question, long first, long second) {
    if (!isLost(member)) {
      Access part = open(whole.call, null);
      part.owner = whole;
      whole.addPart();
      part.ask(member, question, first, second);
      part.endPart();
    }
  }

  Access spare() {
    Access access = spares.take();
    return access != null ? access : new Access(this);
  }

  void recycle(Access access) {
    access.forget();
    // Its issuer may still hold an access that has failed.
    if (access.fault == null) {
      spares.give(access);
    }
  }

  /** Begins an access that moves none of the program's data. The caller ends its first part. */
  Access open(String call, @Nullable Target target) {
    Access access = spare().define(call, Access.Kind.OTHER, 0, 0);
    access.target = target;
    access.launchPrepared();
    return access;
  }

  /** As {@link #open}, for a peer that gets an empty answer when it completes. */
  Access openFor(Peer asker, int askerId, @Nullable Target target) {
    Access access = open("flush()", target);
    access.owner = this;
    access.asker = asker;
    access.askerId = askerId;
    return access;
  }

  /** Waits for an access that has no owner. Its words stay valid while the lock is held. */
  void finish(Access access) {
    engine.waiting.finish(access, 1);
    access.report();
    recycle(access);
  }

  void onBegun(Access access) {
    load += access.load;
    Target target = access.target;
    if (target != null) {
      target.pending.add(access);
      if (!target.isBusy()) {
        busy.add(target);
      }
    }
  }

  void onEnded(Access access) {
    load -= access.load;
    if (access.stage != null && access.fault != null) {
      engine.pool.release(access.stage);
      access.stage = null;
    }
    if (access.stage != null) {
      Landing landing = new Landing(engine.pool, requireNonNull(access.result));
      landing.hold(access.stage, access.bytes);
      access.stage = null;
      landings.add(landing);
      hasNews = true;
    }
    Target target = access.target;
    if (target != null) {
      target.pending.remove(access);
      Access next = target.pending.first();
      if (target.isSettled()) {
        busy.remove(target);
      } else if (next != null && next.turn != Access.Turn.NONE && engine.downBecause == null) {
        takeTurn(next, target);
      }
    }
  }

  /** For the accesses that nobody waits for. */
  @Override
  public void onDone(Operation access) {
    if (access.fault != null && access.fault.kind() != ErrorKind.PEER_LOST && unreported == null) {
      unreported = access.fault;
      hasNews = true;
    }
    recycle((Access) access);
  }

  boolean isOverloaded() {
    return load > MAX_LOAD;
  }

  void awaitRoom() {
    engine.waiting.await(() -> load <= MAX_LOAD / 2, Waiting.FOREVER);
  }

  private void takeTurn(Access flush, Target target) {
    boolean confirms = flush.turn == Access.Turn.CONFIRM;
    flush.turn = Access.Turn.NONE;
    if (confirms && target.hasUnconfirmedPuts) {
      target.hasUnconfirmedPuts = false;
      flush.addPart();
      target.peer().link.confirm(flush);
      target.peer().link.defer();
    }
    if (confirms && target.hasUnconfirmedFrames) {
      target.hasUnconfirmedFrames = false;
      flush.addPart();
      target.peer().tell(Frames.header(WindowFrames.GET, target.windowId), flush.enlist());
    }
    flush.endPart();
  }

  /** Puts an open access in line at its target, in place of ending its first part. */
  void queue(Access flush, Access.Turn turn) {
    Target target = requireNonNull(flush.target);
    flush.turn = turn;
    if (target.pending.first() == flush) {
      takeTurn(flush, target);
    }
  }

  /** Makes an open access wait for a flush of every target, in place of ending its first part. */
  void queueAtAll(Access whole, Access.Turn turn) {
    for (Target target = busy.first(), next; target != null; target = next) {
      next = busy.after(target);
      Access flush = open(whole.call, target);
      flush.owner = whole;
      whole.addPart();
      queue(flush, turn);
    }
    whole.endPart();
  }

  /**
   * Waits for the earlier accesses to one target, or to all.
   *
   * @return a failure of any access that nobody has heard of yet
   */
  @Nullable Fault flush(String call, @Nullable Target target, Access.Turn turn) {
    if (engine.downBecause == null && (target == null ? !busy.isEmpty() : target.isBusy())) {
      Access flush = open(call, target);
      if (target == null) {
        queueAtAll(flush, turn);
      } else {
        queue(flush, turn);
      }
      engine.waiting.finish(flush, 1);
      recycle(flush);
    }
    VarHandle.fullFence();
    return engine.downBecause != null ? engine.downBecause : hasNews ? takeNews(target) : null;
  }

  private @Nullable Fault takeNews(@Nullable Target flushed) {
    landings.removeIf(Origin::landIfOwn);
    hasNews = !landings.isEmpty() || standing.isBroken();
    Fault failure = unreported;
    unreported = null;
    int suspect = flushed != null ? flushed.rank : interrupted.nextSetBit(0);
    if (failure != null || suspect < 0) {
      return failure;
    }
    interrupted.clear(suspect, flushed != null ? suspect + 1 : size);
    return lossOf(suspect);
  }

  private static boolean landIfOwn(Landing landing) {
    if (landing.isOwnerHere()) {
      landing.land(true);
    }
    return landing.isOwnerHere();
  }

  /** At the end of the last epoch: gives up the results that wait for other threads. */
  @Nullable Fault dropLandings() {
    if (landings.isEmpty()) {
      return null;
    }
    landings.forEach(landing -> landing.land(false));
    landings.clear();
    return new Fault(
        ErrorKind.BUFFER,
        "a buffer's arena is confined to another thread, which must flush before the epoch ends;"
            + " memory from openArena() or Arena.ofShared() has no such limit");
  }
}
