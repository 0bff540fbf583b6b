package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Datatype;
import io.verbena.Span;
import io.verbena.UserOp;
import io.verbena.spi.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Runs the program's reductions, one at a time, on items laid out in two buffers. Those are the
 * garbage collector's, so a function that keeps them can do no harm.
 */
final class UserFunctions implements Runnable {
  private static final long USUAL_BYTES = 16 << 10;

  private final Engine engine;
  private final Place laidOut = new Place();
  private MemorySegment left = MemorySegment.NULL;
  private MemorySegment right = MemorySegment.NULL;
  private Span leftItems = Span.empty();
  private Span rightItems = Span.empty();
  private UserOp.@Nullable Function function;
  private long count;

  UserFunctions(Engine engine) {
    this.engine = engine;
  }

  @Nullable Fault apply(UserOp op, Datatype type, Place lower, Place higher, long out, long bytes) {
    if (bytes > 0 && (leftItems.datatype() != type || leftItems.count() == 0)) {
      layOut(type);
    }
    Fault failure = null;
    function = op.function();
    for (long done = 0; done < bytes && failure == null; done += leftItems.bytes()) {
      long step = Math.min(leftItems.bytes(), bytes - done);
      lower.copyTo(done, laidOut.set(leftItems, 0, step), step, engine);
      higher.copyTo(done, laidOut.set(rightItems, 0, step), step, engine);
      count = step / type.size();
      failure = engine.runProgramCode(this);
      laidOut.read(0, out + done, step);
    }
    function = null;
    return failure;
  }

  private void layOut(Datatype type) {
    boolean itemsAreApart = type.extent() >= type.trueExtent();
    long items = itemsAreApart ? Math.max(1, USUAL_BYTES / type.extent()) : 1;
    long origin = Math.max(0, -type.trueLowerBound());
    long needed = origin + (items - 1) * type.extent() + type.trueLowerBound() + type.trueExtent();
    long bytes = Math.max(2 * USUAL_BYTES, Math.max(needed, origin));
    if (left.byteSize() != bytes) {
      MemorySegment both =
          Arena.ofAuto().allocate(2 * Memory.alignUp(bytes, Memory.CACHE_LINE), Memory.CACHE_LINE);
      left = both.asSlice(0, bytes);
      right = both.asSlice(both.byteSize() / 2, bytes);
    }
    leftItems = Span.of(left, origin, type, items);
    rightItems = Span.of(right, origin, type, items);
  }

  @Override
  public void run() {
    requireNonNull(function).apply(left, right, count, leftItems.datatype());
  }
}
