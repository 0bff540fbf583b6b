package io.verbena.core;

import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.PersistentRequest;
import io.verbena.Span;
import io.verbena.Status;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Anything that starts and later completes. One object serves as the blocking call (reused), the
 * nonblocking request and the persistent one. Public methods take the engine's lock; the others
 * need it held.
 */
abstract class Operation extends Node implements PersistentRequest, Condition {
  private static final byte INACTIVE = 0;
  private static final byte PENDING = 1;
  private static final byte DONE = 2;

  final Engine engine;

  /** Its place in {@link InFlight}, or zero. */
  private int id;

  /** Who is told of its completion, if it is not the program. */
  @Nullable Owner owner;

  /** Whose call it is, if it is the program's. */
  @Nullable PointToPoint communicator;

  @Nullable Fault fault;
  boolean restartable;

  /** Whether the program goes on while it is in flight. */
  boolean outlivesCall;

  /** Set if the buffer that it fills needs one. */
  @Nullable LateResult landing;

  /** Whether it runs to its end even when its buffer's arena is being closed. */
  boolean mustFinish;

  private boolean cancelled;
  private byte state;
  private @Nullable Thread sleeper;
  private @Nullable RequestFuture future;
  private @Nullable Status status;

  /** The user of an operation that the program never sees. */
  interface Owner {
    /** Runs in the middle of a protocol, so it must not start anything. */
    void onDone(Operation part);
  }

  Operation(Engine engine) {
    this.engine = engine;
  }

  /** The call as the program wrote it, such as {@code receive(source=0, tag=7)}. */
  abstract String describe();

  /** The last checks, which throw before anything moves. */
  void prepare() {}

  abstract void begin();

  /** Stops it if it can still be stopped. Either way it completes, now or later. */
  void withdraw() {}

  /**
   * Fails it, or has it stop, if a loss or a revocation keeps it from completing. After the first
   * of those it is called as the operation starts, and again at each further one.
   */
  void review() {}

  /** What failures have done to the communicator that it serves, if there is one. */
  final @Nullable Standing standing() {
    return communicator != null
        ? communicator.context.standing
        : owner instanceof Operation whole ? whole.standing() : null;
  }

  /** Whether the program's {@link #cancel} may withdraw it. */
  boolean isCancellable() {
    return true;
  }

  boolean uses(MemorySegment.Scope scope) {
    return false;
  }

  /** Gives back what the run borrowed. */
  void cleanUp() {}

  /** Drops the program's buffers, so that a spare does not keep them alive. */
  void forget() {}

  Status fill(Status status) {
    return status.set(Communicator.ANY_SOURCE, Communicator.ANY_TAG, 0, cancelled);
  }

  final void launch() {
    if (engine.downBecause != null) {
      throw explain(engine.downBecause);
    }
    prepare();
    launchPrepared();
  }

  final void launchPrepared() {
    state = PENDING;
    fault = null;
    cancelled = false;
    begin();
    if (enlistsAtStart() && isPending()) {
      enlist();
    }
    if (engine.isTroubled && isPending()) {
      review();
    }
  }

  /** If not, it is spared a place among those in flight until it asks for one. */
  boolean enlistsAtStart() {
    return true;
  }

  /** Gives it a place among the operations in flight: the id by which peers name it. */
  final int enlist() {
    if (id == 0) {
      id = engine.inFlight.add(this);
    }
    return id;
  }

  final void markDone() {
    state = DONE;
  }

  final void complete() {
    state = DONE;
    if (id != 0) {
      engine.inFlight.remove(id);
      id = 0;
    }
    cleanUp();
    if (owner != null) {
      state = INACTIVE;
      owner.onDone(this);
    } else if (sleeper != null || future != null) {
      tellWaiters();
    }
  }

  private void tellWaiters() {
    LockSupport.unpark(sleeper);
    if (future != null) {
      settleFuture(future);
    }
  }

  private void settleFuture(RequestFuture current) {
    future = null;
    Fault failure = retire();
    current.settle(fill(new Status()), failure == null ? null : explain(failure));
  }

  final void fail(Fault cause) {
    engine.leftovers.onFailing(this);
    if (fault == null) {
      fault = cause;
    }
    complete();
  }

  final void completeCancelled() {
    cancelled = true;
    complete();
  }

  /** Makes it inactive, and gives its failure if that was not reported yet. */
  final @Nullable Fault retire() {
    if (state != DONE) {
      return null;
    }
    if (landing != null && !land(landing)) {
      return Landing.WRONG_THREAD;
    }
    state = INACTIVE;
    return fault;
  }

  private boolean land(LateResult stage) {
    if (stage.isOwnerHere()) {
      stage.land(fault == null);
    }
    return stage.isOwnerHere();
  }

  /** Whether the span's memory could be freed, with no notice, while this is in flight. */
  final boolean mustStage(Span span) {
    return outlivesCall && engine.lifetimes.isConfined(span);
  }

  /** Makes it inactive, and throws if it failed. */
  final void report() {
    Fault failure = retire();
    if (failure != null) {
      throw explain(failure);
    }
  }

  final boolean isPending() {
    return state == PENDING;
  }

  final boolean hasFuture() {
    return future != null;
  }

  final boolean awaitsReport() {
    return state == DONE;
  }

  final boolean wasCancelled() {
    return cancelled;
  }

  MpiException explain(Fault cause) {
    Operation call = owner instanceof Operation whole ? whole : this;
    return call.communicator == null
        ? cause.inCall(engine.rank, call.describe())
        : call.communicator.explain(cause, call.describe());
  }

  final MpiException refuse(ErrorKind kind, String cause) {
    return explain(new Fault(kind, cause));
  }

  final void require(@Nullable Fault objection) {
    if (objection != null) {
      throw explain(objection);
    }
  }

  final void guard(@Nullable Span span) {
    if (span != null) {
      require(engine.lifetimes.objectionTo(span));
    }
  }

  @Override
  public final boolean isMet() {
    return state != PENDING;
  }

  @Override
  public final boolean watch(Thread thread) {
    if (sleeper == null) {
      sleeper = thread;
    }
    return thread.equals(sleeper);
  }

  @Override
  public final void unwatch(Thread thread) {
    if (thread.equals(sleeper)) {
      sleeper = null;
    }
  }

  @Override
  public final void start() {
    engine.lock.enter();
    try {
      if (!restartable) {
        throw refuse(ErrorKind.REQUEST, "the request is closed, so it cannot start");
      }
      if (state != INACTIVE) {
        throw refuse(
            ErrorKind.REQUEST, "the request is still active: wait for it before a restart");
      }
      if (engine.isTroubled && communicator != null) {
        require(communicator.context.standing.bar);
      }
      launch();
    } catch (HandledException e) {
      throw e.handledOutside(engine.lock);
    } finally {
      engine.lock.exit();
    }
  }

  @Override
  public final void close() {
    engine.lock.enter();
    if (restartable && communicator != null) {
      engine.contexts.retainers.remove(communicator.context, this);
    }
    restartable = false;
    engine.lock.exit();
  }

  @Override
  public final Status await() {
    engine.lock.enter();
    try {
      engine.waiting.finish(this, 1);
      report();
      return ownStatus();
    } catch (HandledException e) {
      throw e.handledOutside(engine.lock);
    } finally {
      engine.lock.exit();
    }
  }

  @Override
  public final boolean await(Duration timeout) {
    return await(TimeUnit.NANOSECONDS.convert(timeout));
  }

  @Override
  public final boolean test() {
    return await(0);
  }

  private boolean await(long nanos) {
    engine.lock.enter();
    try {
      boolean done = engine.waiting.await(this, nanos);
      if (done) {
        report();
      }
      return done;
    } catch (HandledException e) {
      throw e.handledOutside(engine.lock);
    } finally {
      engine.lock.exit();
    }
  }

  @Override
  public final boolean isActive() {
    engine.lock.enter();
    boolean active = state != INACTIVE;
    engine.lock.exit();
    return active;
  }

  @Override
  public final boolean isDone() {
    engine.lock.enter();
    try {
      boolean done = engine.waiting.await(this, 0);
      if (done && landing != null && !land(landing)) {
        throw explain(Landing.WRONG_THREAD);
      }
      return done;
    } catch (HandledException e) {
      throw e.handledOutside(engine.lock);
    } finally {
      engine.lock.exit();
    }
  }

  @Override
  public final Status status() {
    return statusIn(null);
  }

  @Override
  public final Status status(Status into) {
    return statusIn(Objects.requireNonNull(into, "into"));
  }

  private Status statusIn(@Nullable Status into) {
    engine.lock.enter();
    try {
      if (isPending()) {
        throw refuse(ErrorKind.REQUEST, "the request has no status until it completes");
      }
      return into == null ? ownStatus() : fill(into);
    } catch (HandledException e) {
      throw e.handledOutside(engine.lock);
    } finally {
      engine.lock.exit();
    }
  }

  private Status ownStatus() {
    if (status == null) {
      status = new Status();
    }
    return fill(status);
  }

  @Override
  public final void cancel() {
    engine.lock.enter();
    try {
      if (!isCancellable()) {
        throw refuse(ErrorKind.REQUEST, "only sends and receives can be cancelled");
      }
      if (isPending()) {
        withdraw();
      }
    } catch (HandledException e) {
      throw e.handledOutside(engine.lock);
    } finally {
      engine.lock.exit();
    }
  }

  @Override
  public final CompletableFuture<Status> toFuture() {
    engine.lock.enter();
    try {
      if (landing != null && state != INACTIVE) {
        throw explain(Landing.WRONG_THREAD);
      }
      RequestFuture current = future != null ? future : new RequestFuture(this);
      if (isPending()) {
        future = current;
        engine.helper.summon();
      } else {
        settleFuture(current);
      }
      return current;
    } catch (HandledException e) {
      throw e.handledOutside(engine.lock);
    } finally {
      engine.lock.exit();
    }
  }

  /** Withdraws the run that this future stands for, and never a later one. */
  final void cancelRunOf(RequestFuture cancelledFuture) {
    engine.lock.enter();
    try {
      if (cancelledFuture.equals(future) && isCancellable()) {
        // The program can still wait on the request, to learn when its buffer is free.
        future = null;
        withdraw();
      }
    } catch (HandledException e) {
      throw e.handledOutside(engine.lock);
    } finally {
      engine.lock.exit();
    }
  }

  @Override
  public final String toString() {
    return describe();
  }
}
