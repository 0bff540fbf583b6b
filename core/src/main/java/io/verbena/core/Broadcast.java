package io.verbena.core;

import io.verbena.ErrorKind;
import io.verbena.Span;
import io.verbena.collectives.Plan;
import io.verbena.collectives.Plans;
import io.verbena.collectives.Step;
import io.verbena.core.pack.Packer;
import io.verbena.memreg.BufferPool;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A collective that passes the program's buffer on whole. */
final class Broadcast extends Collective {
  private final Plans plans;
  private Span buffer = Span.empty();
  private int root;

  /** Where the data is if the buffer cannot be used, or zero. */
  private long staged;

  private BufferPool.@Nullable Buffer copy;

  Broadcast(Engine engine, Plans plans) {
    super(engine);
    this.plans = plans;
  }

  Broadcast define(Span buffer, int root) {
    this.buffer = buffer;
    this.root = root;
    if (!Checks.isRank(root, engine.size)) {
      throw explain(Checks.badRank(ErrorKind.ROOT, "root", root, engine.size));
    }
    if (root != engine.rank) {
      require(Checks.writable(buffer));
    }
    return this;
  }

  @Override
  String describe() {
    return "broadcast(root=" + root + ")";
  }

  @Override
  void prepare() {
    guard(buffer);
    if (mustStage(buffer)) {
      BufferPool.Buffer stage = engine.borrow(buffer.bytes(), this);
      staged = stage.address();
      if (root == engine.rank) {
        copy = stage;
        Packer.pack(buffer, 0, staged, buffer.bytes());
      } else {
        landingFor(buffer).hold(stage, buffer.bytes());
      }
    }
  }

  @Override
  boolean uses(MemorySegment.Scope scope) {
    return scope.equals(buffer.closeableScope());
  }

  @Override
  Plan plan() {
    return plans.broadcast(root);
  }

  @Override
  int fingerprint() {
    return buffer.fingerprint();
  }

  @Override
  void locate(Transfer transfer, Step step) {
    if (staged == 0) {
      transfer.over(buffer);
    } else {
      transfer.over(staged, buffer.bytes());
    }
  }

  @Override
  void cleanUp() {
    super.cleanUp();
    if (copy != null) {
      engine.pool.release(copy);
      copy = null;
    }
  }

  @Override
  void forget() {
    buffer = Span.empty();
  }
}
