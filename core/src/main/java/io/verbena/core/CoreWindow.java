package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Assertion;
import io.verbena.Epoch;
import io.verbena.ErrorHandler;
import io.verbena.ErrorKind;
import io.verbena.Group;
import io.verbena.Span;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** A window: its memory, its epochs and its end. */
final class CoreWindow extends WindowAccesses {
  final Attachments attachments;
  final WindowServer server;

  /** For fences, which may run beside the collectives of the communicator that made the window. */
  private final CoreCommunicator own;

  private final Flavor flavor;
  private final Arena arena;
  private final @Nullable Attachment part;
  private final @Nullable Attachment control;
  private boolean isClosing;

  CoreWindow(WindowMaker made) {
    super(made);
    own = requireNonNull(made.own);
    flavor = made.flavor;
    arena = made.arena;
    part = made.part;
    control = made.control;
    attachments = new Attachments(origin, part);
    server = new WindowServer(origin, attachments);
    engine.windows.add(origin.parts.windowId(origin.rank), this);
    origin.standing.watcher = epochs::onTrouble;
    origin.hasNews = origin.standing.isBroken();
  }

  boolean holdsProgramMemory() {
    return flavor == Flavor.CREATED || flavor == Flavor.DYNAMIC;
  }

  @Override
  public Flavor flavor() {
    return flavor;
  }

  @Override
  public MemorySegment memory() {
    return memoryOf(origin.rank);
  }

  @Override
  @SuppressWarnings("restricted")
  public MemorySegment memoryOf(int rank) {
    requireRank("memoryOf", rank);
    lock.enter();
    try {
      requireUsable("memoryOf(" + rank + ")");
      MemorySegment own = rank == origin.rank && part != null ? part.memory.nativeSegment() : null;
      long address = origin.target(rank).mapped;
      if (address == 0) {
        return MemorySegment.NULL;
      }
      return own != null && holdsProgramMemory()
          ? own.asSlice(address - own.address(), bytes(rank))
          : MemorySegment.ofAddress(address).reinterpret(bytes(rank), arena, null);
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }

  @Override
  public long bytes(int rank) {
    requireRank("bytes", rank);
    return origin.parts.bytes(rank);
  }

  @Override
  public long displacementUnit(int rank) {
    requireRank("displacementUnit", rank);
    return origin.parts.unit(rank);
  }

  private void requireRank(String call, int rank) {
    if (!Checks.isRank(rank, origin.size)) {
      Fault objection = Checks.badRank(ErrorKind.RANK, "owner", rank, origin.size);
      throw HandledException.handle(origin.explain(objection, call + "(" + rank + ")"));
    }
  }

  private void requireUsable(String call) {
    Fault objection = epochs.unusable();
    if (objection != null) {
      throw origin.explain(objection, call);
    }
  }

  @Override
  public long attach(Span memory) {
    lock.enter();
    try {
      requireUsable("attach()");
      return attachments.attach(memory);
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }

  @Override
  public void detach(long displacement) {
    lock.enter();
    try {
      requireUsable("detach()");
      attachments.detach(displacement);
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }

  @Override
  public void fence(Assertion... assertions) {
    lock.enter();
    try {
      epochs.fence(assertions);
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }

  @Override
  public Epoch start(int... ranks) {
    lock.enter();
    try {
      return epochs.start(ranks);
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }

  @Override
  public Epoch.Exposure post(int... origins) {
    lock.enter();
    try {
      return epochs.post(origins);
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }

  @Override
  public Epoch lockShared(int target, Assertion... assertions) {
    return lock(target, TicketLocks.SHARED, assertions);
  }

  @Override
  public Epoch lockExclusive(int target, Assertion... assertions) {
    return lock(target, TicketLocks.EXCLUSIVE, assertions);
  }

  private Epoch lock(int target, long kind, Assertion[] assertions) {
    lock.enter();
    try {
      engine.afterDirectAccess(1);
      return epochs.lock(target, kind, assertions);
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }

  @Override
  public Epoch lockAll(Assertion... assertions) {
    lock.enter();
    try {
      return epochs.lockAll(assertions);
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }

  @Override
  public void flush(int target) {
    flush(target, Access.Turn.CONFIRM);
  }

  @Override
  public void flushLocal(int target) {
    flush(target, Access.Turn.COMPLETE);
  }

  private void flush(int rank, Access.Turn turn) {
    lock.enter();
    try {
      Target target = open(rank);
      if (target != null && epochs.isPassive && !target.isBusy() && !origin.hasNews) {
        VarHandle.fullFence();
        engine.afterDirectAccess(1);
      } else {
        epochs.flush(rank, turn);
      }
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }

  @Override
  public void flushAll() {
    flushAll(Access.Turn.CONFIRM);
  }

  @Override
  public void flushLocalAll() {
    flushAll(Access.Turn.COMPLETE);
  }

  private void flushAll(Access.Turn turn) {
    lock.enter();
    try {
      epochs.flushAll(turn);
      engine.afterDirectAccess(1);
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }

  @Override
  public void sync() {
    lock.enter();
    try {
      requireUsable("sync()");
      engine.afterDirectAccess(Engine.DIRECT_PER_POLL);
      VarHandle.fullFence();
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }

  @Override
  public ErrorHandler errorHandler() {
    return origin.errorHandler;
  }

  @Override
  public void setErrorHandler(ErrorHandler handler) {
    origin.errorHandler = requireNonNull(handler, "handler");
  }

  @Override
  public void revoke() {
    lock.enter();
    try {
      if (isClosing) {
        throw origin.explain(Epochs.CLOSED, "revoke()");
      }
      origin.standing.revoke();
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }

  @Override
  public Group failedGroup() {
    return own.failedGroup();
  }

  /** For a window whose making has failed here at the very end, so that other ranks may have it. */
  void forsake() {
    lock.enter();
    try {
      origin.standing.revoke();
      leaveUnclosed();
    } finally {
      lock.exit();
    }
  }

  /** Peers may still use it, so it stays until the job ends. Their close must not wait for this. */
  private void leaveUnclosed() {
    if (engine.downBecause == null) {
      Vote.toEnd(own, "close()", 0).launchUnawaited();
    }
  }

  /**
   * Waits until no living rank uses the window, and tells whether that came about. After a failure
   * the meeting proves nothing, and a death may fail it for only some of the ranks.
   */
  private boolean awaitOthers() {
    if (!Unwinding.await(epochs.meeting, engine.waiting)) {
      leaveUnclosed();
      return false;
    }
    if (engine.downBecause != null
        || (epochs.meeting.fault == null && !engine.losses.areSurvived)) {
      return true;
    }
    Vote vote = Vote.toEnd(own, "close()", 0);
    vote.launchPrepared();
    if (!Unwinding.await(vote, engine.waiting)) {
      return false;
    }
    if (vote.fault != null) {
      throw origin.explain(vote.fault, "close()");
    }
    epochs.meeting.retire();
    return true;
  }

  /** Takes its memory away from the transports. */
  void conceal() {
    attachments.clear();
    if (control != null) {
      control.conceal(engine.routes);
    }
  }

  @Override
  public void close() {
    Fault failure;
    lock.enter();
    try {
      // The end of the job closes the arena.
      if (isClosing || !arena.scope().isAlive()) {
        return;
      }
      failure = epochs.beginClosing();
      isClosing = true;
      if (!awaitOthers()) {
        return;
      }
      // Peers have their data, but this rank's sends of it may not have heard so yet.
      engine.waiting.await(server::isIdle, Waiting.FOREVER);
      Fault broken = engine.downBecause != null ? engine.downBecause : epochs.endMeeting();
      failure = broken != null ? broken : failure;
      engine.windows.remove(origin.parts.windowId(origin.rank));
      origin.standing.watcher = null;
      conceal();
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
    own.close();
    arena.close();
    if (failure != null) {
      throw HandledException.handle(origin.explain(failure, "close()"));
    }
  }
}
