package io.verbena.verbs;

import static io.verbena.verbs.Native.Function.IBV_ACK_ASYNC_EVENT;
import static io.verbena.verbs.Native.Function.IBV_ALLOC_PD;
import static io.verbena.verbs.Native.Function.IBV_CLOSE_DEVICE;
import static io.verbena.verbs.Native.Function.IBV_CREATE_AH;
import static io.verbena.verbs.Native.Function.IBV_CREATE_COMP_CHANNEL;
import static io.verbena.verbs.Native.Function.IBV_CREATE_CQ;
import static io.verbena.verbs.Native.Function.IBV_CREATE_QP;
import static io.verbena.verbs.Native.Function.IBV_CREATE_SRQ;
import static io.verbena.verbs.Native.Function.IBV_DEALLOC_PD;
import static io.verbena.verbs.Native.Function.IBV_DEREG_MR;
import static io.verbena.verbs.Native.Function.IBV_DESTROY_AH;
import static io.verbena.verbs.Native.Function.IBV_DESTROY_COMP_CHANNEL;
import static io.verbena.verbs.Native.Function.IBV_DESTROY_CQ;
import static io.verbena.verbs.Native.Function.IBV_DESTROY_QP;
import static io.verbena.verbs.Native.Function.IBV_DESTROY_SRQ;
import static io.verbena.verbs.Native.Function.IBV_GET_ASYNC_EVENT;
import static io.verbena.verbs.Native.Function.IBV_MODIFY_QP;
import static io.verbena.verbs.Native.Function.IBV_REG_MR;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.spi.Memory;
import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** A {@link Device} of libibverbs. */
final class IbverbsDevice implements Device {
  /** 4.096 µs × 2^16 for each of seven tries: a dead peer shows after about two seconds. */
  private static final int ACK_TIMEOUT = 16;

  /** Soft-RoCE takes the usual 7 to mean for ever. */
  private static final int RETRIES = 6;

  /** A peer that has no receive posted is only slow, so it is asked again for ever. */
  private static final int ENDLESS_RETRIES = 7;

  /** 0.64 ms. */
  private static final int NOT_READY_PAUSE = 12;

  private static final int HOP_LIMIT = 64;

  private static final FunctionDescriptor OPERATION =
      FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG);

  /** For what a software device does in the kernel, at length. */
  @SuppressWarnings("restricted")
  private static final MethodHandle CALL = Linker.nativeLinker().downcallHandle(OPERATION);

  @SuppressWarnings("restricted")
  private static final MethodHandle BRIEF_CALL =
      Linker.nativeLinker().downcallHandle(OPERATION, Linker.Option.critical(false));

  private final Native library;
  private final Choice choice;
  private final Struct struct = new Struct();

  /** Takes the pointer to the first request that a post refused. */
  private final Struct refused = new Struct();

  private final long refusedAddress = refused.address();

  /** Each object, oldest first, with the function that frees it. */
  private final SequencedMap<Long, Native.Function> owned = new LinkedHashMap<>();

  private final long context;
  private final long domain;
  private final long completionQueue;
  private final long sharedQueue;
  private final Sleeper sleeper;

  // These verbs are inline functions of the header, which call through the context.
  private final MemorySegment postSend;
  private final MemorySegment postReceive;
  private final MemorySegment postSharedReceive;
  private final MemorySegment poll;
  private final MemorySegment arm;

  /** Takes over the context. */
  IbverbsDevice(Native library, long context, Choice choice, int completions, int sharedReceives)
      throws IOException {
    this.library = library;
    this.choice = choice;
    this.context = own(context, IBV_CLOSE_DEVICE);
    postSend = operation(Abi.CONTEXT_POST_SEND);
    postReceive = operation(Abi.CONTEXT_POST_RECV);
    postSharedReceive = operation(Abi.CONTEXT_POST_SRQ_RECV);
    poll = operation(Abi.CONTEXT_POLL_CQ);
    arm = operation(Abi.CONTEXT_REQ_NOTIFY_CQ);
    try {
      domain = own(library.create(IBV_ALLOC_PD, context, 0, 0, 0), IBV_DEALLOC_PD);
      long channel =
          own(library.create(IBV_CREATE_COMP_CHANNEL, context, 0, 0, 0), IBV_DESTROY_COMP_CHANNEL);
      completionQueue =
          own(library.create(IBV_CREATE_CQ, context, completions, 0, channel), IBV_DESTROY_CQ);
      struct.clear().putInt(Abi.SRQ_MAX_WR, sharedReceives).putInt(Abi.SRQ_MAX_SGE, 1);
      sharedQueue = createInDomain(IBV_CREATE_SRQ, IBV_DESTROY_SRQ);
      sleeper = new Sleeper(library, context, channel);
    } catch (IOException e) {
      freeOwned();
      throw e;
    }
  }

  private MemorySegment operation(int offset) {
    return MemorySegment.ofAddress(Memory.getLong(context + offset));
  }

  private long own(long object, Native.Function destructor) {
    owned.put(object, destructor);
    return object;
  }

  private long createInDomain(Native.Function constructor, Native.Function destructor)
      throws IOException {
    return own(library.create(constructor, domain, struct.address(), 0, 0), destructor);
  }

  private void free(long object) {
    Native.Function destructor = owned.remove(object);
    if (destructor != null) {
      library.call(destructor, object);
    }
  }

  @Override
  public @Nullable Region register(long address, long bytes, int access) {
    long region = library.call(IBV_REG_MR, domain, address, bytes, supported(access), 0, 0);
    if (region == 0) {
      return null;
    }
    own(region, IBV_DEREG_MR);
    return new Region(
        region, Memory.getInt(region + Abi.MR_LKEY), Memory.getInt(region + Abi.MR_RKEY));
  }

  private int supported(int access) {
    return choice.port().limits().hasAtomics() ? access : access & ~Abi.REMOTE_ATOMIC;
  }

  @Override
  public void deregister(Region region) {
    free(region.handle());
  }

  /** No verb tells how much a device takes inline, so it is asked for less and less. */
  @Override
  public QueuePair createReliable(int sends, int mostInlineBytes) throws IOException {
    describeQueuePair(Abi.TYPE_RC, sends)
        .putLong(Abi.INIT_SRQ, sharedQueue)
        .putInt(Abi.INIT_MAX_INLINE, mostInlineBytes);
    long handle;
    try {
      handle = createInDomain(IBV_CREATE_QP, IBV_DESTROY_QP);
    } catch (IOException e) {
      if (mostInlineBytes == 0) {
        throw e;
      }
      return createReliable(sends, mostInlineBytes < 32 ? 0 : mostInlineBytes / 2);
    }
    return new QueuePair(handle, Memory.getInt(handle + Abi.QP_NUMBER), mostInlineBytes);
  }

  private Struct describeQueuePair(int type, int sends) {
    return struct
        .clear()
        .putLong(Abi.INIT_SEND_CQ, completionQueue)
        .putLong(Abi.INIT_RECV_CQ, completionQueue)
        .putInt(Abi.INIT_MAX_SEND_WR, sends)
        .putInt(Abi.INIT_MAX_SEND_SGE, 1)
        .putInt(Abi.INIT_TYPE, type);
  }

  @Override
  public void connect(
      QueuePair local, int firstSent, Route route, int remoteNumber, int firstReceived)
      throws IOException {
    struct
        .clear()
        .putByte(Abi.ATTR_PORT, choice.port().number())
        .putInt(Abi.ATTR_ACCESS, supported(Abi.REMOTE_READ | Abi.REMOTE_WRITE | Abi.REMOTE_ATOMIC));
    modify(local.handle(), Abi.QPS_INIT, Abi.MASK_PKEY_INDEX | Abi.MASK_PORT | Abi.MASK_ACCESS);
    describeRoute(Abi.ATTR_ROUTE, route)
        .putInt(Abi.ATTR_PATH_MTU, route.mtu())
        .putInt(Abi.ATTR_DEST_QPN, remoteNumber)
        .putInt(Abi.ATTR_RQ_PSN, firstReceived)
        .putByte(Abi.ATTR_MAX_DEST_RD_ATOMIC, route.reads())
        .putByte(Abi.ATTR_MIN_RNR_TIMER, NOT_READY_PAUSE);
    modify(
        local.handle(),
        Abi.QPS_RTR,
        Abi.MASK_ROUTE
            | Abi.MASK_PATH_MTU
            | Abi.MASK_DEST_QPN
            | Abi.MASK_RQ_PSN
            | Abi.MASK_MAX_DEST_RD_ATOMIC
            | Abi.MASK_MIN_RNR_TIMER);
    struct
        .clear()
        .putInt(Abi.ATTR_SQ_PSN, firstSent)
        .putByte(Abi.ATTR_MAX_RD_ATOMIC, route.reads())
        .putByte(Abi.ATTR_RETRY_COUNT, RETRIES)
        .putByte(Abi.ATTR_RNR_RETRY, ENDLESS_RETRIES)
        .putByte(Abi.ATTR_TIMEOUT, ACK_TIMEOUT);
    modify(
        local.handle(),
        Abi.QPS_RTS,
        Abi.MASK_SQ_PSN
            | Abi.MASK_MAX_RD_ATOMIC
            | Abi.MASK_RETRY_COUNT
            | Abi.MASK_RNR_RETRY
            | Abi.MASK_TIMEOUT);
  }

  private void modify(long queuePair, int state, int mask) throws IOException {
    struct.putInt(Abi.ATTR_STATE, state);
    library.require(IBV_MODIFY_QP, queuePair, struct.address(), Abi.MASK_STATE | mask);
  }

  private Struct describeRoute(int at, Route route) {
    return struct
        .clear()
        .putLong(at + Abi.ROUTE_GID, Long.reverseBytes(route.gid().high()))
        .putLong(at + Abi.ROUTE_GID + Long.BYTES, Long.reverseBytes(route.gid().low()))
        .putByte(at + Abi.ROUTE_GID_INDEX, choice.gid().index())
        .putByte(at + Abi.ROUTE_HOP_LIMIT, HOP_LIMIT)
        .putShort(at + Abi.ROUTE_LID, route.lid())
        .putByte(at + Abi.ROUTE_IS_GLOBAL, route.isGlobal() ? 1 : 0)
        .putByte(at + Abi.ROUTE_PORT, choice.port().number());
  }

  @Override
  public QueuePair createDatagram(int sends, int receives, int key) throws IOException {
    describeQueuePair(Abi.TYPE_UD, sends)
        .putInt(Abi.INIT_MAX_RECV_WR, receives)
        .putInt(Abi.INIT_MAX_RECV_SGE, 1);
    long handle = createInDomain(IBV_CREATE_QP, IBV_DESTROY_QP);
    struct.clear().putByte(Abi.ATTR_PORT, choice.port().number()).putInt(Abi.ATTR_QKEY, key);
    modify(handle, Abi.QPS_INIT, Abi.MASK_PKEY_INDEX | Abi.MASK_PORT | Abi.MASK_QKEY);
    modify(handle, Abi.QPS_RTR, 0);
    modify(handle, Abi.QPS_RTS, Abi.MASK_SQ_PSN);
    return new QueuePair(handle, Memory.getInt(handle + Abi.QP_NUMBER), 0);
  }

  @Override
  public long resolve(Route route) throws IOException {
    describeRoute(0, route);
    return createInDomain(IBV_CREATE_AH, IBV_DESTROY_AH);
  }

  @Override
  public void destroy(QueuePair queuePair) {
    free(queuePair.handle());
  }

  @Override
  public int postSend(long queuePair, long firstRequest) {
    return call(postSend, queuePair, firstRequest, refusedAddress);
  }

  @Override
  public int postReceive(long queuePair, long firstRequest) {
    return call(postReceive, queuePair, firstRequest, refusedAddress);
  }

  @Override
  public int postSharedReceive(long firstRequest) {
    return callBriefly(postSharedReceive, sharedQueue, firstRequest, refusedAddress);
  }

  @Override
  public int poll(long completions, int most) {
    return callBriefly(poll, completionQueue, most, completions);
  }

  @Override
  public int arm() {
    return call(arm, completionQueue, 0, 0);
  }

  private static int call(MemorySegment operation, long a, long b, long c) {
    try {
      return (int) CALL.invokeExact(operation, a, b, c);
    } catch (Throwable impossible) {
      throw new LinkageError("a verb", impossible);
    }
  }

  private static int callBriefly(MemorySegment operation, long a, long b, long c) {
    try {
      return (int) BRIEF_CALL.invokeExact(operation, a, b, c);
    } catch (Throwable impossible) {
      throw new LinkageError("a verb", impossible);
    }
  }

  @Override
  public @Nullable Event nextEvent() {
    while (sleeper.hasEvent(library)) {
      if ((int) library.call(IBV_GET_ASYNC_EVENT, context, struct.address(), 0) != 0) {
        return new Event(Abi.DEVICE_FATAL, Event.WHOLE_PORT);
      }
      Event event = readEvent();
      library.call(IBV_ACK_ASYNC_EVENT, struct.address());
      if (event != null && (event.type() != Abi.GID_CHANGE || hasGidChanged())) {
        return event;
      }
    }
    return null;
  }

  /** Null if it is about another port. */
  private @Nullable Event readEvent() {
    int type = struct.getInt(Abi.EVENT_TYPE);
    return switch (type) {
      case Abi.QP_FATAL,
          Abi.QP_REQUEST_ERROR,
          Abi.QP_ACCESS_ERROR,
          Abi.PATH_MIGRATION_ERROR,
          Abi.LAST_WQE_REACHED ->
          new Event(type, Memory.getInt(struct.getLong(Abi.EVENT_ELEMENT) + Abi.QP_NUMBER));
      case Abi.PORT_ERROR, Abi.LID_CHANGE, Abi.GID_CHANGE ->
          struct.getInt(Abi.EVENT_ELEMENT) == choice.port().number()
              ? new Event(type, Event.WHOLE_PORT)
              : null;
      default -> new Event(type, Event.WHOLE_PORT);
    };
  }

  /** The table also changes whenever the interface gains some other address. */
  private boolean hasGidChanged() {
    Gid gid = choice.gid();
    return !gid.equals(
        Ibverbs.queryGid(library, struct, context, choice.port().number(), gid.index()));
  }

  @Override
  public boolean sleep(int millis) {
    return sleeper.sleep(millis);
  }

  @Override
  public void wake() {
    sleeper.wake();
  }

  @Override
  public void close() {
    sleeper.close();
    freeOwned();
  }

  private void freeOwned() {
    while (!owned.isEmpty()) {
      free(owned.lastEntry().getKey());
    }
  }
}
