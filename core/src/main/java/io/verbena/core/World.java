package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.ErrorKind;
import io.verbena.Message;
import io.verbena.MpiException;
import io.verbena.Op;
import io.verbena.Operations;
import io.verbena.PersistentRequest;
import io.verbena.Request;
import io.verbena.SendMode;
import io.verbena.Span;
import io.verbena.Status;
import io.verbena.Window;
import io.verbena.collectives.Plans;
import io.verbena.spi.ProcessManager;
import java.lang.foreign.Arena;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The communicator of all ranks. A blocking call runs a spare operation, and then puts it back. */
final class World implements Communicator {
  static final int MESSAGES = 0;
  static final int COLLECTIVES = 1;

  /** The data of large puts, and of large gets, matched by their order alone. */
  static final int PUTS = 2;

  static final int GETS = 3;

  /** Ranks may start persistent collectives in any order, so those have tags of their own. */
  private static final int PERSISTENT_TAGS = 1 << 30;

  final Engine engine;
  final Plans plans;

  private final EngineLock lock;
  private final ProcessManager job;
  final Matcher messages;
  private final Requests.Async async;
  private final Requests.Persistent persistent;
  private final Spares<Send> sends = new Spares<>();
  private final Spares<Receive> receives = new Spares<>();
  private final Spares<Exchange> exchanges = new Spares<>();
  private final Spares<Probe> probes = new Spares<>();
  private final Spares<Barrier> barriers = new Spares<>();
  private final Spares<Broadcast> broadcasts = new Spares<>();
  private final Spares<AllReduce> allReduces = new Spares<>();
  private final AtomicInteger persistentCollectives = new AtomicInteger();
  private int collectives;

  // One thread at a time runs a collective, so one of each is enough.
  private final double[] oneDouble = new double[1];
  private final long[] oneLong = new long[1];
  private final Span oneDoubleSpan = Span.of(oneDouble);
  private final Span oneLongSpan = Span.of(oneLong);

  World(Engine engine, ProcessManager job) {
    this.engine = engine;
    this.job = job;
    lock = engine.lock;
    messages = engine.matcher(MESSAGES);
    plans = new Plans(engine.rank, engine.size);
    async = new Requests.Async(this);
    persistent = new Requests.Persistent(this);
  }

  @Override
  public int rank() {
    return engine.rank;
  }

  @Override
  public int size() {
    return engine.size;
  }

  @Override
  public Operations<Request> async() {
    return async;
  }

  @Override
  public Operations<PersistentRequest> persistent() {
    return persistent;
  }

  /** Sends at once if all is plain. Anything else is left to a {@link Send}. */
  boolean trySend(Span data, int destination, int tag, SendMode mode, boolean nonblocking) {
    if ((mode != SendMode.STANDARD && mode != SendMode.READY)
        || tag < 0
        || !Checks.isRank(destination, engine.size)
        || engine.downBecause != null
        || engine.lifetimes.objectionTo(data) != null) {
      return false;
    }
    return engine
        .peer(destination)
        .trySend(Frames.envelope(MESSAGES, tag, data.fingerprint()), data, nonblocking);
  }

  @Override
  public void send(Span data, int destination, int tag, SendMode mode) {
    lock.enter();
    try {
      if (!trySend(data, destination, tag, mode, false)) {
        runSend(data, destination, tag, mode);
      }
      engine.afterSend(data.bytes());
    } finally {
      lock.exit();
    }
  }

  private void runSend(Span data, int destination, int tag, SendMode mode) {
    Send send = sends.take();
    send = send != null ? send : new Send(engine);
    send.define(MESSAGES, data, destination, tag, mode).launch();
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
    } finally {
      lock.exit();
    }
  }

  /** Receives straight from the link if all is plain, and gives the length, or else -1. */
  private long tryReceive(Span buffer, int source, int tag) {
    if (tag < 0
        || !Checks.isRank(source, engine.size)
        || !buffer.isWritableTarget()
        || !messages.isEmpty()
        || !engine.mayWatchOneLink()
        || engine.lifetimes.objectionTo(buffer) != null) {
      return -1;
    }
    return engine
        .peer(source)
        .tryReceive(Frames.envelope(MESSAGES, tag, buffer.fingerprint()), buffer);
  }

  private void postReceive(Span buffer, int source, int tag, @Nullable Status status) {
    Receive receive = receives.take();
    receive = receive != null ? receive : new Receive(engine);
    receive.define(messages, buffer, source, tag).launch();
    finish(receive, status, receives);
  }

  @Override
  public void sendReceive(
      Span data, int destination, int sendTag, Span buffer, int source, int tag) {
    runExchange(requireNonNull(data, "data"), destination, sendTag, buffer, source, tag, null);
  }

  @Override
  public Status sendReceive(
      Span data, int destination, int sendTag, Span buffer, int source, int tag, Status status) {
    requireNonNull(status, "status");
    runExchange(requireNonNull(data, "data"), destination, sendTag, buffer, source, tag, status);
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
      Exchange exchange = exchanges.take();
      exchange = exchange != null ? exchange : new Exchange(engine);
      exchange.define(this, data, destination, sendTag, buffer, source, tag).launch();
      finish(exchange, status, exchanges);
    } finally {
      lock.exit();
    }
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
    } finally {
      lock.exit();
    }
  }

  /** Gives a probe that has found its message or was cancelled, valid while the lock is held. */
  private Probe look(int source, int tag, boolean claims, long nanos) {
    Probe probe = probes.take();
    probe = probe != null ? probe : new Probe(engine);
    String call =
        nanos > 0 ? (claims ? "matchedProbe" : "probe") : (claims ? "tryMatchedProbe" : "tryProbe");
    probe.define(call, MESSAGES, source, tag, claims).launch();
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
    } finally {
      lock.exit();
    }
  }

  /** A refused call takes no place in the order, so the ranks stay in step. */
  void launchInOrder(Collective collective) {
    collective.place(COLLECTIVES, collectives);
    collective.launch();
    collectives = (collectives + 1) % PERSISTENT_TAGS;
  }

  void placePersistent(Collective collective) {
    int number = Math.floorMod(persistentCollectives.getAndIncrement(), PERSISTENT_TAGS);
    collective.place(COLLECTIVES, PERSISTENT_TAGS + number);
  }

  @Override
  public void barrier() {
    lock.enter();
    try {
      Barrier barrier = barriers.take();
      barrier = barrier != null ? barrier : new Barrier(engine, plans);
      launchInOrder(barrier);
      finish(barrier, null, barriers);
    } finally {
      lock.exit();
    }
  }

  @Override
  public void broadcast(Span buffer, int root) {
    lock.enter();
    try {
      Broadcast broadcast = broadcasts.take();
      broadcast = broadcast != null ? broadcast : new Broadcast(engine, plans);
      launchInOrder(broadcast.define(buffer, root));
      finish(broadcast, null, broadcasts);
      engine.afterSend(buffer.bytes());
    } finally {
      lock.exit();
    }
  }

  @Override
  public void allReduce(Span data, Span result, Op op) {
    lock.enter();
    try {
      AllReduce allReduce = allReduces.take();
      allReduce = allReduce != null ? allReduce : new AllReduce(engine, plans);
      launchInOrder(allReduce.define(data, result, op));
      finish(allReduce, null, allReduces);
    } finally {
      lock.exit();
    }
  }

  @Override
  public double allReduceDouble(double value, Op op) {
    oneDouble[0] = value;
    allReduce(oneDoubleSpan, op);
    return oneDouble[0];
  }

  @Override
  public long allReduceLong(long value, Op op) {
    oneLong[0] = value;
    allReduce(oneLongSpan, op);
    return oneLong[0];
  }

  @Override
  public long pack(Span data, Span packed, long position) {
    return Packing.copy(engine, "pack", data, packed, position, true);
  }

  @Override
  public long unpack(Span packed, long position, Span buffer) {
    return Packing.copy(engine, "unpack", buffer, packed, position, false);
  }

  @Override
  public Arena openArena() {
    lock.enter();
    try {
      engine.requireUp("openArena()");
      return engine.lifetimes.openArena();
    } finally {
      lock.exit();
    }
  }

  @Override
  public Window allocateWindow(Datatype type, long count) {
    return WindowMaker.allocate(this, type, count);
  }

  @Override
  public Window allocateSharedWindow(Datatype type, long count) {
    return WindowMaker.allocateShared(this, type, count);
  }

  @Override
  public Window createWindow(Span memory, long displacementUnit) {
    return WindowMaker.create(this, memory, displacementUnit);
  }

  @Override
  public Window createDynamicWindow() {
    return WindowMaker.createDynamic(this);
  }

  @Override
  public void abort(int exitCode) {
    String cause = "the job is aborted with exit code " + exitCode;
    MpiException aborted =
        new Fault(ErrorKind.PEER_LOST, cause).inCall(rank(), "abort(" + exitCode + ")");
    job.abort(exitCode, String.valueOf(aborted.getMessage()));
    throw aborted;
  }
}
