package io.verbena.core;

import io.verbena.ErrorKind;
import io.verbena.Span;
import io.verbena.collectives.Plan;
import io.verbena.collectives.Plans;
import io.verbena.collectives.Step;
import java.lang.foreign.MemorySegment;

/** A collective that passes the program's buffer on whole. */
final class Broadcast extends Collective {
  private final Plans plans;
  private Span buffer = Span.empty();
  private int root;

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
  int elementMask() {
    return buffer.elementMask();
  }

  @Override
  void locate(Transfer transfer, Step step) {
    transfer.over(buffer);
  }

  @Override
  void forget() {
    buffer = Span.empty();
  }
}
