package io.verbena.core;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.ErrorKind;
import io.verbena.Op;
import io.verbena.Span;
import io.verbena.Window;
import io.verbena.core.pack.Packer;
import io.verbena.spi.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A window. Where the target's part is mapped, a put or get is a copy. Elsewhere a frame asks the
 * target's engine to take the other end of an ordinary message, on the window's own context.
 */
final class FenceWindow implements Window, Operation.Owner, Condition {
  private static final int PUT_TAG = 0;
  private static final int GET_TAG = 1;

  private final World world;
  private final Engine engine;
  private final int context;
  private final Arena arena;
  private final MemorySegment memory;
  private final WindowPart[] parts;
  private final Spares<Send> sends = new Spares<>();
  private final Spares<Receive> receives = new Spares<>();

  /** The targets of this epoch's puts by frames. */
  private final BitSet unconfirmed = new BitSet();

  /** Of this epoch's gets into confined arenas. */
  private final List<Landing> landings = new ArrayList<>();

  private int running;
  private @Nullable Fault fault;
  private boolean inEpoch;
  private boolean closed;

  private FenceWindow(World world, int context, Arena arena, MemorySegment memory, long[] table) {
    this.world = world;
    this.engine = world.engine;
    this.context = context;
    this.arena = arena;
    this.memory = memory;
    parts = new WindowPart[engine.size];
    for (int rank = 0; rank < parts.length; rank++) {
      parts[rank] = WindowPart.read(table, rank);
    }
  }

  static Window allocate(World world, Datatype type, long count) {
    Engine engine = world.engine;
    String call = "allocateWindow(" + type + ", " + count + ")";
    long unit = type.extent();
    if (count < 0 || unit <= 0 || count > Long.MAX_VALUE / unit) {
      String cause = "a window cannot hold " + count + " items of extent " + unit;
      throw new Fault(ErrorKind.COUNT, cause).inCall(engine.rank, call);
    }
    Arena arena = world.openArena();
    MemorySegment memory = null;
    String shortage = "another rank has no memory for its part";
    try {
      memory = arena.allocate(count * unit, Memory.CACHE_LINE);
    } catch (OutOfMemoryError e) {
      shortage = String.valueOf(e.getMessage());
    }
    // Every rank learns of a shortage, so that none is left waiting for the others.
    if (world.allReduceLong(memory == null ? 1 : 0, Op.MAX) != 0 || memory == null) {
      arena.close();
      throw new Fault(ErrorKind.NO_MEMORY, shortage).inCall(engine.rank, call);
    }
    long[] table = new long[WindowPart.WORDS * engine.size];
    engine.lock.enter();
    long key =
        engine.transport.expose(
            memory.address(), memory.byteSize(), null, io.verbena.spi.Transport.Use.WINDOW);
    int context = engine.windows.freeContext();
    engine.lock.exit();
    new WindowPart(memory.byteSize(), unit, type.elementMask(), key, memory.address())
        .write(table, engine.rank);
    world.allReduce(Span.of(table), Op.BITWISE_OR);
    FenceWindow window = new FenceWindow(world, context, arena, memory, table);
    if (context > Frames.MAX_CONTEXT) {
      window.free();
      throw new Fault(ErrorKind.NO_MEMORY, "too many windows are open").inCall(engine.rank, call);
    }
    // No peer can reach it before this rank has entered the first fence.
    engine.lock.enter();
    engine.windows.add(context, window);
    engine.lock.exit();
    return window;
  }

  @Override
  public MemorySegment memory() {
    return memory;
  }

  @Override
  public void put(Span data, int target, long displacement) {
    access(Frames.PUT, data, target, displacement);
  }

  @Override
  public void get(Span buffer, int target, long displacement) {
    access(Frames.GET, buffer, target, displacement);
  }

  private void access(int kind, Span span, int target, long displacement) {
    engine.lock.enter();
    try {
      Fault objection = objection(kind, span, target, displacement);
      if (objection != null) {
        String call = kind == Frames.PUT ? "put" : "get";
        throw objection.inCall(
            engine.rank, call + "(target=" + target + ", displacement=" + displacement + ")");
      }
      if (target == Communicator.NULL_RANK || span.bytes() == 0) {
        return;
      }
      WindowPart part = parts[target];
      Peer peer = engine.peer(target);
      long offset = displacement * part.unit();
      long mapped = peer.link.map(part.key(), part.address());
      if (mapped == 0) {
        accessByFrames(kind, span, peer, offset);
      } else if (kind == Frames.PUT) {
        Packer.pack(span, 0, mapped + offset, span.bytes());
      } else {
        Packer.unpack(span, 0, mapped + offset, span.bytes());
      }
    } finally {
      engine.lock.exit();
    }
  }

  private @Nullable Fault objection(int kind, Span span, int target, long displacement) {
    Fault objection = unusable();
    if (objection != null) {
      return objection;
    }
    if (!inEpoch) {
      return new Fault(ErrorKind.EPOCH, "no epoch is open: call fence() first");
    }
    if (target == Communicator.NULL_RANK) {
      return null;
    }
    if (!Checks.isRank(target, engine.size)) {
      return Checks.badRank(ErrorKind.RANK, "target", target, engine.size);
    }
    WindowPart part = parts[target];
    if (displacement < 0
        || Math.multiplyHigh(displacement, 2 * part.unit()) != 0
        || span.bytes() > part.bytes() - displacement * part.unit()) {
      return new Fault(
          ErrorKind.RANGE,
          "%s at displacement %d do not fit rank %d's window of %d items"
              .formatted(span, displacement, target, part.bytes() / part.unit()));
    }
    int mask = span.datatype().elementMask();
    if ((mask & ~part.elementMask()) != 0 && !Checks.isUntyped(mask, part.elementMask())) {
      String holds = Checks.amount(part.elementMask(), part.bytes());
      return new Fault(ErrorKind.TYPE, "the buffer is " + span + ", but the window holds " + holds);
    }
    objection = kind == Frames.GET ? Checks.writable(span) : null;
    return objection != null ? objection : engine.lifetimes.objectionTo(span);
  }

  private @Nullable Fault unusable() {
    return closed ? new Fault(ErrorKind.CLOSED, "the window is closed") : engine.downBecause;
  }

  private void accessByFrames(int kind, Span span, Peer target, long offset) {
    target.tell(3, Frames.envelope(context, 0, 0) | kind, offset, span.bytes(), 0, 0, 0);
    boolean confined = engine.lifetimes.isConfined(span);
    Transfer transfer = kind == Frames.PUT ? sendTo(target, PUT_TAG) : receiveFrom(target, GET_TAG);
    transfer.over(span);
    if (transfer instanceof Send send) {
      unconfirmed.set(target.rank);
      if (confined) {
        send.copyData();
      }
    } else if (confined) {
      landings.add(((Receive) transfer).divert(span));
    }
    transfer.launchPrepared();
  }

  /** Takes the target's end of a peer's put or get. */
  void serve(Peer origin, long header, long offset, long length) {
    if ((offset | length) < 0 || length > memory.byteSize() - offset) {
      engine.breakDown(
          new Fault(ErrorKind.RANGE, "rank " + origin.rank + " reached outside a window"));
      return;
    }
    Transfer transfer =
        Frames.kind(header) == Frames.PUT ? receiveFrom(origin, PUT_TAG) : sendTo(origin, GET_TAG);
    transfer.over(memory.address() + offset, length);
    transfer.launchPrepared();
  }

  private Send sendTo(Peer peer, int tag) {
    Send send = sends.take();
    return adopt(send != null ? send : new Send(engine))
        .aim(peer.rank, Frames.envelope(context, tag, Checks.UNTYPED));
  }

  private Receive receiveFrom(Peer peer, int tag) {
    Receive receive = receives.take();
    return adopt(receive != null ? receive : new Receive(engine))
        .aim(engine.matcher(context), peer.rank, tag, Checks.UNTYPED);
  }

  private <T extends Transfer> T adopt(T transfer) {
    transfer.owner = this;
    // Withdrawing one end would pair the other with the next access.
    transfer.mustFinish = true;
    running++;
    return transfer;
  }

  @Override
  public void onDone(Operation part) {
    running--;
    fault = fault != null ? fault : part.fault;
    part.forget();
    part.landing = null;
    if (part instanceof Send send) {
      sends.give(send);
    } else {
      receives.give((Receive) part);
    }
  }

  @Override
  public boolean isMet() {
    return running == 0;
  }

  @Override
  public void fence() {
    Fault failure = completeAccesses("fence()");
    world.barrier();
    if (failure != null) {
      throw failure.inCall(engine.rank, "fence()");
    }
  }

  private @Nullable Fault completeAccesses(String call) {
    engine.lock.enter();
    try {
      Fault objection = unusable();
      if (objection != null) {
        throw objection.inCall(engine.rank, call);
      }
      inEpoch = true;
      engine.waiting.await(this, Waiting.FOREVER);
      // The answer to an empty get proves that the data sent before it has landed.
      for (int target; engine.downBecause == null && (target = unconfirmed.nextSetBit(0)) >= 0; ) {
        unconfirmed.clear(target);
        accessByFrames(Frames.GET, Span.empty(), engine.peer(target), 0);
      }
      engine.waiting.await(this, Waiting.FOREVER);
      while (!landings.isEmpty()) {
        Landing landing = landings.removeLast();
        fault = fault != null || landing.isOwnerHere() ? fault : Landing.WRONG_THREAD;
        landing.land(fault == null);
      }
      Fault failure = fault;
      fault = null;
      return failure;
    } finally {
      engine.lock.exit();
    }
  }

  @Override
  public void close() {
    if (closed || !arena.scope().isAlive()) {
      return;
    }
    try {
      fence();
      // Peers have their data, but this rank's sends of it may not have heard so yet.
      completeAccesses("close()");
    } finally {
      free();
    }
  }

  private void free() {
    engine.lock.enter();
    closed = true;
    engine.windows.remove(context);
    engine.transport.conceal(parts[engine.rank].key());
    engine.lock.exit();
    arena.close();
  }
}
