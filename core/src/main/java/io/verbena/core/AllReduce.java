package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Element;
import io.verbena.ErrorKind;
import io.verbena.Op;
import io.verbena.Span;
import io.verbena.collectives.Plan;
import io.verbena.collectives.Plans;
import io.verbena.collectives.Step;
import io.verbena.core.pack.Packer;
import io.verbena.core.pack.Reducer;
import io.verbena.memreg.BufferPool;
import io.verbena.spi.Memory;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A collective that reduces in native memory: the result's own if that is one run, and otherwise
 * scratch space. It goes one pass at a time, so scratch space stays small and in cache.
 */
final class AllReduce extends Collective {
  private static final long PASS_BYTES = 512 << 10;

  private final Plans plans;
  private Span data = Span.empty();
  private Span result = Span.empty();
  private Op op = Op.SUM;
  private Element element = Element.BYTE;
  private BufferPool.@Nullable Buffer scratch;

  /** Native memory that stands for the whole result, or zero; and whether the data is in it. */
  private long inPlace;

  private boolean filled;
  private long passStart;
  private long passBytes;
  private long work;

  AllReduce(Engine engine, Plans plans) {
    super(engine);
    this.plans = plans;
  }

  AllReduce define(Span data, Span result, Op op) {
    this.data = data;
    this.result = result;
    this.op = requireNonNull(op, "op");
    require(Checks.writable(result));
    int mask = data.datatype().elementMask();
    if (data.bytes() != result.bytes()
        || (data.bytes() > 0 && mask != result.datatype().elementMask())) {
      throw refuse(
          mask == result.datatype().elementMask() ? ErrorKind.COUNT : ErrorKind.TYPE,
          "the data is " + data + ", but the result is " + result);
    }
    element = mask == 0 ? Element.INT : Reducer.elementOf(mask);
    if (mask == 0 ? !Reducer.supports(op, element) : !Reducer.supports(op, data.datatype())) {
      throw refuse(ErrorKind.OP, op + " is not defined on " + data.datatype());
    }
    if (data.shapeOrigin() != result.shapeOrigin()) {
      require(Checks.apart(data, result));
    }
    return this;
  }

  @Override
  String describe() {
    return "allReduce(op=" + op + ")";
  }

  @Override
  void prepare() {
    guard(data);
    guard(result);
    inPlace = result.contiguousAddress();
    filled = inPlace != 0 && inPlace == data.contiguousAddress();
    if (mustStage(data) || mustStage(result)) {
      BufferPool.Buffer stage = engine.borrow(data.bytes(), this);
      landingFor(result).hold(stage, result.bytes());
      inPlace = stage.address();
      filled = true;
      Packer.pack(data, 0, inPlace, data.bytes());
    }
    scratch = engine.borrow(2 * Math.min(PASS_BYTES, data.bytes()), this);
  }

  @Override
  boolean uses(MemorySegment.Scope scope) {
    return scope.equals(data.closeableScope()) || scope.equals(result.closeableScope());
  }

  @Override
  void begin() {
    beginPass(0);
    super.begin();
  }

  private void beginPass(long start) {
    passStart = start;
    passBytes = Math.min(PASS_BYTES, data.bytes() - start);
    work = inPlace != 0 ? inPlace + start : operands() + passBytes;
    if (!filled) {
      Packer.pack(data, start, work, passBytes);
    }
  }

  @Override
  boolean nextPass() {
    if (plan().parts() == 1 && engine.size > 1) {
      unifyNaNs();
    }
    if (inPlace == 0) {
      Packer.unpack(result, passStart, work, passBytes);
    }
    if (passStart + passBytes == data.bytes()) {
      return false;
    }
    beginPass(passStart + passBytes);
    return true;
  }

  /** Each rank has reduced the data itself, and which of two NaNs survives is the JIT's choice. */
  private void unifyNaNs() {
    long end = work + passBytes;
    for (long at = work; element == Element.DOUBLE && at < end; at += Double.BYTES) {
      Memory.putLong(at, Double.doubleToLongBits(Double.longBitsToDouble(Memory.getLong(at))));
    }
    for (long at = work; element == Element.FLOAT && at < end; at += Float.BYTES) {
      Memory.putInt(at, Float.floatToIntBits(Float.intBitsToFloat(Memory.getInt(at))));
    }
  }

  private long operands() {
    return requireNonNull(scratch).address();
  }

  @Override
  Plan plan() {
    return plans.allReduce(data.bytes());
  }

  @Override
  int fingerprint() {
    return data.fingerprint();
  }

  private long offsetOf(int part) {
    return plan().start(part, passBytes / element.bytes()) * element.bytes();
  }

  @Override
  void locate(Transfer transfer, Step step) {
    long from = offsetOf(step.firstPart());
    long address = step.action() == Step.Action.RECEIVE_OPERAND ? operands() : work + from;
    transfer.over(address, offsetOf(step.endPart()) - from);
  }

  @Override
  void reduce(Step step) {
    long from = offsetOf(step.firstPart());
    long count = (offsetOf(step.endPart()) - from) / element.bytes();
    Reducer.reduce(op, element, operands(), work + from, count);
  }

  @Override
  void cleanUp() {
    super.cleanUp();
    engine.pool.release(requireNonNull(scratch));
    scratch = null;
  }

  @Override
  void forget() {
    data = Span.empty();
    result = Span.empty();
  }
}
