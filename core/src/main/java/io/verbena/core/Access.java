package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Datatype;
import io.verbena.MpiException;
import io.verbena.Op;
import io.verbena.Shape;
import io.verbena.Span;
import io.verbena.core.pack.Packer;
import io.verbena.core.pack.Reducer;
import io.verbena.memreg.BufferPool;
import io.verbena.spi.Link;
import io.verbena.spi.Memory;
import io.verbena.spi.Transport;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Something that a rank has begun on a window: a put, get or accumulate, a flush, or a question. It
 * completes when each of its parts has: answers, copies, messages, and its being issued.
 */
final class Access extends Operation
    implements Link.Completion, Link.AtomicCompletion, Operation.Owner {
  enum Kind {
    PUT,
    GET,
    ACCUMULATE,
    GET_ACCUMULATE,
    SWAP,
    /** Its answer is a {@link Region}. */
    LOOK_UP,
    OTHER
  }

  /** What a flush that waits in line will do when the accesses before it are complete here. */
  enum Turn {
    NONE,
    COMPLETE,
    CONFIRM
  }

  private final Origin origin;

  // The call. Without spans, it takes the two longs and gives a word.
  String call = "";
  Kind kind = Kind.OTHER;
  @Nullable Span data;
  @Nullable Span expected;
  @Nullable Span result;
  long operand;
  long expectedOperand;
  int rank;
  long displacement;
  @Nullable Datatype targetType;
  long targetCount;
  Op op = Op.REPLACE;

  // What it touches, once checked.
  @Nullable Target target;
  @Nullable Region region;

  /** In an accumulate, the place in {@link Combining#BASES} of what it works on. */
  int base;

  Reducer.@Nullable Kernel kernel;
  long bytes;

  /** Of its first packed byte within the region. */
  long offset;

  /** Null if the target's bytes are one run. */
  @Nullable Shape shape;

  @Nullable AccessPath path;

  /** How many bytes have been issued, and how many have come back. */
  long issued;

  long received;

  /** The answers, if there is no result to fill. */
  final long[] words = new long[Region.WORDS];

  /** Its share of {@link Origin}'s load. */
  long load;

  /** Under which its buffer is exposed. */
  long localKey;

  /** Whether its buffers are needed after it is issued. */
  boolean holdsData;

  /** Takes the results for a confined buffer, until its thread flushes. */
  BufferPool.@Nullable Buffer stage;

  Turn turn = Turn.NONE;

  /** Who gets an empty answer when this completes. */
  @Nullable Peer asker;

  int askerId;

  /** Whom it has put a question to, if it has no target; or negative. */
  private int asked;

  private int parts;

  Access(Origin origin) {
    super(origin.engine);
    this.origin = origin;
  }

  Access define(String call, Kind kind, int rank, long displacement) {
    this.call = call;
    this.kind = kind;
    this.rank = rank;
    this.displacement = displacement;
    return this;
  }

  private Access with(@Nullable Span data, @Nullable Span result, Op op) {
    this.data = data;
    this.result = result;
    this.op = requireNonNull(op, "op");
    return this;
  }

  /** The call is defined already, so that a refusal can name it. */
  private Span given(Span span) {
    require(Checks.present(span));
    return span;
  }

  Access put(Span data, int target, long at) {
    return define("put", Kind.PUT, target, at).with(given(data), null, Op.REPLACE);
  }

  Access get(Span buffer, int target, long at) {
    return define("get", Kind.GET, target, at).with(null, given(buffer), Op.NO_OP);
  }

  Access accumulate(Span data, int target, long at, Op op) {
    return define("accumulate", Kind.ACCUMULATE, target, at).with(given(data), null, op);
  }

  Access getAccumulate(Span data, Span result, int target, long at, Op op) {
    return fetching("getAccumulate", data, result, target, at, op);
  }

  private Access fetching(String name, Span data, Span result, int target, long at, Op op) {
    return define(name, Kind.GET_ACCUMULATE, target, at)
        .with(op == Op.NO_OP ? null : given(data), given(result), op);
  }

  Access fetchAndOp(Span value, Span result, int target, long at, Op op) {
    fetching("fetchAndOp", value, result, target, at, op);
    AccessChecks.requireOneElement(this, result);
    if (data != null) {
      AccessChecks.requireOneElement(this, data);
    }
    return this;
  }

  Access compareAndSwap(Span expected, Span replacement, Span result, int target, long at) {
    define("compareAndSwap", Kind.SWAP, target, at)
        .with(given(replacement), given(result), Op.REPLACE);
    AccessChecks.checkSwap(this, given(expected), replacement, result);
    this.expected = expected;
    return this;
  }

  Access fetchAndOpLong(String name, int target, long at, long value, Op op) {
    operand = value;
    return define(name, Kind.GET_ACCUMULATE, target, at).with(null, null, op);
  }

  Access compareAndSwapLong(int target, long at, long expectedValue, long replacement) {
    expectedOperand = expectedValue;
    operand = replacement;
    return define("compareAndSwapLong", Kind.SWAP, target, at).with(null, null, Op.REPLACE);
  }

  Access typed(Datatype type, long count) {
    targetType = requireNonNull(type, "targetType");
    targetCount = count;
    return this;
  }

  boolean accumulates() {
    return kind != Kind.PUT && kind != Kind.GET;
  }

  boolean fetches() {
    return kind != Kind.PUT && kind != Kind.ACCUMULATE;
  }

  @Override
  String describe() {
    return kind == Kind.OTHER
        ? call
        : call + "(target=" + Checks.rankName(rank) + ", displacement=" + displacement + ")";
  }

  /** Its first part is its being issued, which the issuer ends. */
  @Override
  void begin() {
    parts = 1;
    asked = -1;
    issued = 0;
    received = 0;
    origin.onBegun(this);
  }

  void addPart() {
    parts++;
  }

  void endPart() {
    if (--parts == 0 && isPending()) {
      complete();
    }
  }

  void ask(int whom, int question, long first, long second) {
    asked = whom;
    addPart();
    origin
        .ranks
        .peer(whom)
        .tell(
            6, Frames.header(question, origin.parts.windowId(whom)), enlist(), first, second, 0, 0);
  }

  /** Copies some of its operands to an address; for a swap, the two words. */
  void read(long position, long to, long length) {
    if (kind == Kind.SWAP) {
      readOne(expected, expectedOperand, to);
      readOne(data, operand, to + Long.BYTES);
    } else if (data != null) {
      Packer.pack(data, position, to, length);
    } else {
      Memory.putLong(to, operand);
    }
  }

  private static void readOne(@Nullable Span span, long otherwise, long to) {
    if (span != null) {
      Packer.pack(span, 0, to, span.bytes());
    } else {
      Memory.putLong(to, otherwise);
    }
  }

  /** Takes some of its results from an address. */
  void write(long position, long from, long length) {
    if (stage != null) {
      Memory.copy(from, stage.address() + position, length);
    } else if (result != null) {
      Packer.unpack(result, position, from, length);
    } else {
      for (long at = 0; at < length; at += Long.BYTES) {
        words[(int) ((position + at) / Long.BYTES)] = Memory.getLong(from + at);
      }
    }
  }

  /** How many more bytes its answers may hold. */
  long roomForAnswers() {
    return (result != null ? bytes : words.length * (long) Long.BYTES) - received;
  }

  void onAnswer(long payload, int length) {
    write(received, payload, length);
    received += length;
    if (kind == Kind.LOOK_UP && length > 0) {
      // At once, since the next frame may revoke it.
      Target owner = requireNonNull(target);
      owner.learn(Region.of(words, owner.peer().link));
    }
    endPart();
  }

  @Override
  public void onCopied() {
    endPart();
  }

  @Override
  public void onFetched(long previous) {
    long scratch = engine.scratch();
    Memory.putLong(scratch, previous);
    onAnswer(scratch, Long.BYTES);
  }

  @Override
  public void onDone(Operation part) {
    // A transfer does not know the ranks as the window does.
    Fault loss = part.fault != null && target != null ? origin.lossOf(target.rank) : null;
    fault = fault != null ? fault : loss != null ? loss : part.fault;
    if (part instanceof Access flush) {
      origin.recycle(flush);
    } else {
      requireNonNull(target).hasUnconfirmedFrames |= part instanceof Send && part.fault == null;
      engine.windows.recycle((Transfer) part);
    }
    endPart();
  }

  /** With a living rank it runs to its end, even in a window that is barred. */
  @Override
  void review() {
    int needed = target != null ? target.rank : asked;
    Fault loss = needed < 0 ? null : origin.lossOf(needed);
    if (loss != null) {
      fail(loss);
    }
  }

  @Override
  MpiException explain(Fault cause) {
    return origin.explain(cause, describe());
  }

  @Override
  boolean isCancellable() {
    return false;
  }

  @Override
  boolean uses(MemorySegment.Scope scope) {
    return (data != null && scope.equals(data.closeableScope()))
        || (expected != null && issued < bytes && scope.equals(expected.closeableScope()))
        || (result != null && stage == null && scope.equals(result.closeableScope()));
  }

  @Override
  void cleanUp() {
    if (localKey != Transport.NO_KEY) {
      requireNonNull(target).peer().conceal(localKey);
      localKey = Transport.NO_KEY;
    }
    if (asker != null && engine.downBecause == null) {
      WindowFrames.answerEmpty(asker, askerId);
    }
    origin.onEnded(this);
  }

  @Override
  void forget() {
    data = null;
    expected = null;
    result = null;
    targetType = null;
    target = null;
    region = null;
    shape = null;
    asker = null;
    owner = null;
    load = 0;
    holdsData = false;
  }
}
