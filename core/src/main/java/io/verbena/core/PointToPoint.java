package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.Message;
import io.verbena.MpiException;
import io.verbena.SendMode;
import io.verbena.Span;
import io.verbena.Status;
import org.jspecify.annotations.Nullable;

/**
 * The part of a communicator that sends and receives. A blocking call runs a spare operation, and
 * then puts it back.
 */
abstract class PointToPoint implements Communicator {
  static final Fault CLOSED = new Fault(ErrorKind.CLOSED, "the communicator is closed");

  final Engine engine;
  final EngineLock lock;
  final Context context;

  /** The ranks that calls name: the other group if there are two. */
  final Roster partners;

  // At hand, since each load delays every message.
  final Matcher messages;
  final char[] contexts;
  private final @Nullable Peer[] peers;

  /** How many partners there are; none once it is closed or barred. */
  private int reachable;

  private boolean isClosed;

  private final Spares<Send> sends = new Spares<>();
  private final Spares<Receive> receives = new Spares<>();
  private final Spares<Exchange> exchanges = new Spares<>();
  private final Spares<Probe> probes = new Spares<>();

  PointToPoint(Context context, Roster partners) {
    engine = partners.engine();
    lock = engine.lock;
    this.context = context;
    this.partners = partners;
    messages = context.messages;
    contexts = partners.contexts;
    peers = partners.peers;
    reachable = partners.size();
    messages.communicator = this;
  }

  /** The exception for a failed call. Whoever throws it first lets it be handled. */
  abstract MpiException explain(Fault cause, String call);

  final boolean isClosed() {
    return isClosed;
  }

  final void markClosed() {
    isClosed = true;
    leaveFastPaths();
  }

  void leaveFastPaths() {
    reachable = 0;
  }

  private @Nullable Fault refusal() {
    return isClosed ? CLOSED : context.standing.bar;
  }

  final @Nullable Fault objectionToSend(int destination, int tag) {
    return reachable == 0 ? refusal() : Checks.destination(destination, tag, reachable);
  }

  final @Nullable Fault objectionToReceive(int source, int tag) {
    return reachable == 0 ? refusal() : Checks.source(source, tag, reachable);
  }

  /** For an exchange, in which no data would mean the buffer's own. The lock is not held. */
  final Span dataToExchange(@Nullable Span data) {
    if (data == null) {
      throw HandledException.handle(explain(Checks.NULL_SPAN, "sendReceive()"));
    }
    return data;
  }

  private Peer peer(int rank) {
    Peer peer = peers[rank];
    return peer != null ? peer : partners.peer(rank);
  }

  /** Sends at once if all is plain. Anything else is left to a {@link Send}. */
  boolean trySend(Span data, int destination, int tag, SendMode mode, boolean nonblocking) {
    if ((mode != SendMode.STANDARD && mode != SendMode.READY)
        || tag < 0
        || !Checks.isRank(destination, reachable)
        || engine.downBecause != null
        || engine.lifetimes.objectionTo(data) != null
        || Checks.isMixed(data.fingerprint())) {
      return false;
    }
    return peer(destination)
        .trySend(
            Frames.envelope(contexts[destination], tag, data.fingerprint()), data, nonblocking);
  }

  @Override
  public void send(Span data, int destination, int tag, SendMode mode) {
    lock.enter();
    try {
      if (!trySend(data, destination, tag, mode, false)) {
        runSend(data, destination, tag, mode);
      }
      engine.afterSend(data.bytes());
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }

  private void runSend(Span data, int destination, int tag, SendMode mode) {
    Send send = sends.take();
    send = send != null ? send : new Send(engine);
    send.define(this, data, destination, tag, mode).launch();
    finish(send, null, sends);
  }

  private <O extends Operation> void finish(
      O operation, @Nullable Status status, Spares<O> spares) {
    engine.waiting.finish(operation, 1);
    operation.report();
    if (status != null) {
      operation.fill(status);
    }
    operation.forget();
    spares.give(operation);
  }

  @Override
  public void receive(Span buffer, int source, int tag) {
    runReceive(buffer, source, tag, null);
  }

  @Override
  public Status receive(Span buffer, int source, int tag, Status status) {
    runReceive(buffer, source, tag, requireNonNull(status, "status"));
    return status;
  }

  private void runReceive(Span buffer, int source, int tag, @Nullable Status status) {
    lock.enter();
    try {
      long length = tryReceive(buffer, source, tag);
      if (length < 0) {
        postReceive(buffer, source, tag, status);
      } else if (status != null) {
        status.set(source, tag, length, false);
      }
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }

  /** Receives straight from the link if all is plain, and gives the length, or else -1. */
  private long tryReceive(Span buffer, int source, int tag) {
    return Checks.isRank(source, reachable) && isPlainReceive(buffer, tag)
        ? takeFromLink(buffer, source, tag)
        : -1;
  }

  private boolean isPlainReceive(Span buffer, int tag) {
    return tag >= 0
        && messages.isEmpty()
        && engine.mayWatchOnePlace()
        && engine.lifetimes.objectionTo(buffer) == null
        && buffer.isWritableTarget();
  }

  private long takeFromLink(Span buffer, int source, int tag) {
    return peer(source).tryReceive(Frames.envelope(context.id, tag, buffer.fingerprint()), buffer);
  }

  private void postReceive(Span buffer, int source, int tag, @Nullable Status status) {
    Receive receive = receives.take();
    receive = receive != null ? receive : new Receive(engine);
    receive.define(this, buffer, source, tag).launch();
    finish(receive, status, receives);
  }

  @Override
  public void sendReceive(
      Span data, int destination, int sendTag, Span buffer, int source, int tag) {
    runExchange(dataToExchange(data), destination, sendTag, buffer, source, tag, null);
  }

  @Override
  public Status sendReceive(
      Span data, int destination, int sendTag, Span buffer, int source, int tag, Status status) {
    requireNonNull(status, "status");
    runExchange(dataToExchange(data), destination, sendTag, buffer, source, tag, status);
    return status;
  }

  @Override
  public void sendReceiveReplace(Span buffer, int destination, int sendTag, int source, int tag) {
    runExchange(null, destination, sendTag, buffer, source, tag, null);
  }

  @Override
  public Status sendReceiveReplace(
      Span buffer, int destination, int sendTag, int source, int tag, Status status) {
    runExchange(null, destination, sendTag, buffer, source, tag, requireNonNull(status, "status"));
    return status;
  }

  /** With no data, it sends what the buffer holds. */
  private void runExchange(
      @Nullable Span data,
      int destination,
      int sendTag,
      Span buffer,
      int source,
      int tag,
      @Nullable Status status) {
    lock.enter();
    try {
      boolean isSent = trySendFirst(data, destination, sendTag, buffer, source, tag);
      long length = !isSent ? -1 : source == NULL_RANK ? 0 : takeFromLink(buffer, source, tag);
      if (length < 0) {
        Exchange exchange = exchanges.take();
        exchange = exchange != null ? exchange : new Exchange(engine);
        exchange.define(this, data, destination, sendTag, buffer, source, tag);
        exchange.isSent = isSent;
        exchange.launch();
        finish(exchange, status, exchanges);
      } else if (status != null) {
        status.set(source, source == NULL_RANK ? ANY_TAG : tag, length, false);
      }
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }

  /** Does the sending half of an exchange at once, if both halves are plain. */
  private boolean trySendFirst(
      @Nullable Span data, int destination, int sendTag, Span buffer, int source, int tag) {
    Span sent = data != null ? data : buffer;
    if (!(Checks.isRank(source, reachable) || (source == NULL_RANK && reachable > 0))
        || !isPlainReceive(buffer, tag)
        || (data != null && data.overlaps(buffer))) {
      return false;
    }
    return destination == NULL_RANK
        ? sendTag >= 0 && engine.lifetimes.objectionTo(sent) == null
        : trySend(sent, destination, sendTag, SendMode.STANDARD, false);
  }

  @Override
  public Status probe(int source, int tag, Status status) {
    runProbe(source, tag, Waiting.FOREVER, status);
    return status;
  }

  @Override
  public boolean tryProbe(int source, int tag, Status status) {
    return runProbe(source, tag, 0, status);
  }

  private boolean runProbe(int source, int tag, long nanos, Status status) {
    requireNonNull(status, "status");
    lock.enter();
    try {
      Probe probe = look(source, tag, false, nanos);
      if (!probe.wasCancelled()) {
        probe.fill(status);
      }
      return !probe.wasCancelled();
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }

  @Override
  public Message matchedProbe(int source, int tag) {
    return requireNonNull(runMatchedProbe(source, tag, Waiting.FOREVER));
  }

  @Override
  public @Nullable Message tryMatchedProbe(int source, int tag) {
    return runMatchedProbe(source, tag, 0);
  }

  private @Nullable Message runMatchedProbe(int source, int tag, long nanos) {
    lock.enter();
    try {
      Probe probe = look(source, tag, true, nanos);
      return probe.wasCancelled() ? null : probe.message();
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }

  /** Gives a probe that has found its message or was cancelled, valid while the lock is held. */
  private Probe look(int source, int tag, boolean claims, long nanos) {
    Probe probe = probes.take();
    probe = probe != null ? probe : new Probe(this);
    String call =
        nanos > 0 ? (claims ? "matchedProbe" : "probe") : (claims ? "tryMatchedProbe" : "tryProbe");
    probe.define(call, source, tag, claims).launch();
    if (!engine.waiting.await(probe, nanos)) {
      probe.withdraw();
    }
    finish(probe, null, probes);
    return probe;
  }

  @Override
  public void flushBufferedSends() {
    lock.enter();
    try {
      engine.waiting.await(engine.bufferedSends, Waiting.FOREVER);
      engine.requireUp("flushBufferedSends()");
      Fault failure = engine.bufferedSends.takeFailure();
      if (failure != null) {
        throw explain(failure, "flushBufferedSends()");
      }
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }

  @Override
  public long pack(Span data, Span packed, long position) {
    return Packing.copy(engine, "pack", data, packed, position, true);
  }

  @Override
  public long unpack(Span packed, long position, Span buffer) {
    return Packing.copy(engine, "unpack", buffer, packed, position, false);
  }
}
