package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Reduction;
import io.verbena.Span;
import io.verbena.memreg.BufferPool;
import org.jspecify.annotations.Nullable;

/** Reduces one span of this rank's into another. */
final class LocalReduction {
  private static final long PASS_BYTES = 24 << 10;

  private final Engine engine;
  private final Combiner combiner;
  private final Place left = new Place();
  private final Place right = new Place();
  private final Place out = new Place();

  LocalReduction(Engine engine) {
    this.engine = engine;
    combiner = new Combiner(engine);
  }

  @Nullable Fault run(Span data, Span buffer, Reduction op) {
    Fault failure = engine.downBecause != null ? engine.downBecause : Checks.present(data, buffer);
    failure = failure != null ? failure : combiner.use(requireNonNull(op, "op"), data.datatype());
    failure = failure != null ? failure : Combiner.objectionToResult(data, buffer, data.bytes());
    failure = failure != null ? failure : Checks.writable(buffer);
    failure = failure != null ? failure : Checks.apart(data, buffer);
    failure = failure != null ? failure : engine.lifetimes.objectionTo(data);
    failure = failure != null ? failure : engine.lifetimes.objectionTo(buffer);
    if (failure != null) {
      return failure;
    }
    long pass = Math.max(1, PASS_BYTES / combiner.grain()) * combiner.grain();
    BufferPool.Buffer work = engine.pool.take(pass);
    for (long done = 0; done < data.bytes() && failure == null; done += pass) {
      long bytes = Math.min(pass, data.bytes() - done);
      left.set(data, done, bytes);
      right.set(buffer, done, bytes);
      boolean isInPlace = combiner.canFill(right);
      failure =
          combiner.apply(left, right, isInPlace ? right : out.set(work.address(), bytes), false);
      if (!isInPlace) {
        right.write(0, work.address(), bytes);
      }
    }
    engine.pool.release(work);
    left.span = null;
    right.span = null;
    return failure;
  }
}
