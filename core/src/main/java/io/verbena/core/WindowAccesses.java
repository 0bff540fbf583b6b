package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Datatype;
import io.verbena.Element;
import io.verbena.Op;
import io.verbena.Span;
import io.verbena.Window;
import io.verbena.core.pack.Bulk;
import io.verbena.core.pack.Packer;
import io.verbena.core.pack.Reducer;
import io.verbena.core.pack.Word;
import io.verbena.spi.Memory;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/**
 * The part of a window that puts, gets and accumulates. The commonest accesses to a mapped part are
 * done here, with no {@link Access}; all else goes to the {@link Issuer}, which also words every
 * refusal.
 */
abstract class WindowAccesses implements Window {
  private static final int LONG = Element.LONG.mask();

  /** Up to this, an accumulate takes the fast path. */
  private static final long SHORT_ACCUMULATE = 1 << 10;

  final Engine engine;
  final EngineLock lock;
  final Origin origin;
  final Epochs epochs;
  final DeviceAtomics atomics;

  private final @Nullable Target[] targets;
  private final Issuer issuer;
  private final WindowRequests requests;

  // The last pair that an accumulate has passed its checks with.
  private @Nullable Datatype checkedType;
  private Op checkedOp = Op.NO_OP;
  private Reducer.@Nullable Kernel checkedKernel;
  private long checkedUnit;

  WindowAccesses(WindowMaker made) {
    engine = made.on.engine;
    lock = engine.lock;
    origin = new Origin(made.on, requireNonNull(made.own).context.standing, made.parts);
    targets = origin.targets;
    atomics = new DeviceAtomics(origin, made.atomics);
    epochs = new Epochs(origin, new TicketLocks(origin, atomics), requireNonNull(made.own));
    issuer = new Issuer(origin, epochs, atomics);
    requests = new WindowRequests(origin, issuer);
  }

  /** The target, if an epoch covers it. */
  final @Nullable Target open(int rank) {
    Target target = rank >= 0 && rank < targets.length ? targets[rank] : null;
    return target != null && (epochs.coversAll || target.isNamed) && engine.downBecause == null
        ? target
        : null;
  }

  /** Where those bytes lie in this process if all is plain, and otherwise zero. */
  private long locate(@Nullable Target target, long displacement, long bytes, int elements) {
    if (target == null
        || target.mapped == 0
        || displacement < 0
        || displacement > target.lastDisplacement
        || bytes > target.bytes - displacement * target.unit
        || (elements & target.foreignElements) != 0) {
      return 0;
    }
    epochs.wasUsed = true;
    return target.mapped + displacement * target.unit;
  }

  private long locate(@Nullable Target target, long displacement, Span span) {
    return engine.lifetimes.objectionTo(span) != null
        ? 0
        : locate(target, displacement, span.bytes(), span.datatype().elementMask());
  }

  private boolean isOwn(int rank) {
    return requireNonNull(targets[rank]).isOwn;
  }

  private void issue(Access access) {
    issuer.issue(access, Issuer.Awaited.BY_FLUSH);
  }

  @Override
  public void put(Span data, int target, long displacement) {
    lock.enter();
    try {
      long at = locate(open(target), displacement, data);
      if (at != 0 && Word.isOne(data)) {
        Memory.putLong(at, Word.read(data));
      } else if (at != 0 && isOwn(target)) {
        Packer.pack(data, 0, at, data.bytes());
      } else if (at != 0) {
        Bulk.pack(data, 0, at, data.bytes());
      } else {
        issue(origin.spare().put(data, target, displacement));
      }
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }

  @Override
  public void put(Span data, int target, long displacement, Datatype targetType, long targetCount) {
    lock.enter();
    try {
      issue(origin.spare().put(data, target, displacement).typed(targetType, targetCount));
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }

  @Override
  public void get(Span buffer, int target, long displacement) {
    lock.enter();
    try {
      long at =
          buffer != null && buffer.isWritableTarget()
              ? locate(open(target), displacement, buffer)
              : 0;
      if (at != 0 && Word.isOne(buffer)) {
        Word.write(buffer, Memory.getLong(at));
      } else if (at != 0 && isOwn(target)) {
        Packer.unpack(buffer, 0, at, buffer.bytes());
      } else if (at != 0) {
        Bulk.unpack(buffer, 0, at, buffer.bytes());
      } else {
        issue(origin.spare().get(buffer, target, displacement));
      }
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }

  @Override
  public void get(
      Span buffer, int target, long displacement, Datatype targetType, long targetCount) {
    lock.enter();
    try {
      issue(origin.spare().get(buffer, target, displacement).typed(targetType, targetCount));
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }

  @Override
  public void accumulate(Span data, int target, long displacement, Op op) {
    lock.enter();
    try {
      if (!tryAccumulate(data, null, target, displacement, op)) {
        issue(origin.spare().accumulate(data, target, displacement, op));
        remember(data, op);
      }
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }

  @Override
  public void accumulate(
      Span data, int target, long displacement, Datatype targetType, long targetCount, Op op) {
    lock.enter();
    try {
      issue(
          origin.spare().accumulate(data, target, displacement, op).typed(targetType, targetCount));
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }

  @Override
  public void getAccumulate(Span data, Span result, int target, long displacement, Op op) {
    lock.enter();
    try {
      if (result == null || !tryAccumulate(data, result, target, displacement, op)) {
        issue(origin.spare().getAccumulate(data, result, target, displacement, op));
        remember(data, op);
      }
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }

  @Override
  public void getAccumulate(
      Span data,
      Span result,
      int target,
      long displacement,
      Datatype targetType,
      long targetCount,
      Op op) {
    lock.enter();
    try {
      issue(
          origin
              .spare()
              .getAccumulate(data, result, target, displacement, op)
              .typed(targetType, targetCount));
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }

  @Override
  public void fetchAndOp(Span value, Span result, int target, long displacement, Op op) {
    lock.enter();
    try {
      if (result == null
          || result.bytes() != checkedUnit
          || !tryAccumulate(value, result, target, displacement, op)) {
        issue(origin.spare().fetchAndOp(value, result, target, displacement, op));
        remember(value, op);
      }
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }

  private void remember(Span data, Op op) {
    if (op != Op.NO_OP && data.bytes() > 0 && (op != checkedOp || data.datatype() != checkedType)) {
      checkedType = data.datatype();
      checkedOp = op;
      Datatype base = Combining.BASES.get(Combining.baseOf(checkedType));
      checkedKernel = Reducer.kernel(op, base);
      checkedUnit = base.size();
    }
  }

  private boolean tryAccumulate(
      Span data, @Nullable Span result, int rank, long displacement, Op op) {
    if (op != checkedOp || op == Op.NO_OP || data == null || data.datatype() != checkedType) {
      return false;
    }
    long bytes = data.bytes();
    if (bytes > SHORT_ACCUMULATE || (result != null && !isPlainResult(data, result))) {
      return false;
    }
    Target target = openForAtomics(rank);
    long at = locate(target, displacement, data);
    if (target == null || at == 0) {
      return false;
    }
    if (op == Op.SUM && isOneLong(data) && (result == null || Word.isOne(result))) {
      long previous = add(target, at, Word.read(data));
      if (result != null) {
        Word.write(result, previous);
      }
    } else {
      combine(data, result, target, at);
    }
    return true;
  }

  private static boolean isOneLong(Span data) {
    return data.datatype() == Datatype.LONG && Word.isOne(data);
  }

  private static long add(Target target, long at, long delta) {
    ControlBlock.latch(target.control);
    long previous = Memory.getLong(at);
    Memory.putLong(at, previous + delta);
    ControlBlock.unlatch(target.control);
    return previous;
  }

  private void combine(Span data, @Nullable Span result, Target target, long at) {
    long bytes = data.bytes();
    long operands = data.contiguousAddress();
    if (operands == 0) {
      operands = engine.scratch();
      Packer.pack(data, 0, operands, bytes);
    }
    ControlBlock.latch(target.control);
    try {
      if (result != null) {
        Packer.unpack(result, 0, at, bytes);
      }
      Combining.combine(checkedOp, checkedKernel, operands, at, bytes);
    } finally {
      ControlBlock.unlatch(target.control);
      Reference.reachabilityFence(data);
    }
  }

  private boolean isPlainResult(Span data, Span result) {
    return result.datatype() == checkedType
        && result.bytes() == data.bytes()
        && result.isWritableTarget()
        && !data.overlaps(result)
        && engine.lifetimes.objectionTo(result) == null;
  }

  private @Nullable Target openForAtomics(int rank) {
    return atomics.areWithProcessors ? open(rank) : null;
  }

  @Override
  public void compareAndSwap(
      Span expected, Span replacement, Span result, int target, long displacement) {
    lock.enter();
    try {
      issue(origin.spare().compareAndSwap(expected, replacement, result, target, displacement));
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }

  private long fetch(Access access) {
    issuer.issue(access, Issuer.Awaited.NOW);
    return access.words[0];
  }

  @Override
  public long fetchAndAdd(int rank, long displacement, long delta) {
    lock.enter();
    try {
      engine.afterDirectAccess(1);
      Target target = openForAtomics(rank);
      long at = locate(target, displacement, Long.BYTES, LONG);
      if (target == null || at == 0) {
        return fetch(
            origin.spare().fetchAndOpLong("fetchAndAdd", rank, displacement, delta, Op.SUM));
      }
      return add(target, at, delta);
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }

  @Override
  public long fetchAndOpLong(int rank, long displacement, long value, Op op) {
    requireNonNull(op, "op");
    lock.enter();
    try {
      engine.afterDirectAccess(1);
      Reducer.Kernel kernel = Reducer.kernel(op, Datatype.LONG);
      Target target =
          kernel != null || op == Op.REPLACE || op == Op.NO_OP ? openForAtomics(rank) : null;
      long at = locate(target, displacement, Long.BYTES, LONG);
      if (target == null || at == 0) {
        return fetch(
            origin.spare().fetchAndOpLong("fetchAndOpLong", rank, displacement, value, op));
      }
      long operand = engine.scratch();
      Memory.putLong(operand, value);
      ControlBlock.latch(target.control);
      try {
        long previous = Memory.getLong(at);
        Combining.combine(op, kernel, operand, at, Long.BYTES);
        return previous;
      } finally {
        ControlBlock.unlatch(target.control);
      }
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }

  @Override
  public long compareAndSwapLong(int rank, long displacement, long expected, long replacement) {
    lock.enter();
    try {
      engine.afterDirectAccess(1);
      Target target = openForAtomics(rank);
      long at = locate(target, displacement, Long.BYTES, LONG);
      if (target == null || at == 0) {
        return fetch(origin.spare().compareAndSwapLong(rank, displacement, expected, replacement));
      }
      ControlBlock.latch(target.control);
      long previous = Memory.getLong(at);
      if (previous == expected) {
        Memory.putLong(at, replacement);
      }
      ControlBlock.unlatch(target.control);
      return previous;
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }

  @Override
  public Async async() {
    return requests;
  }
}
