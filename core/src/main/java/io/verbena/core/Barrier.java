package io.verbena.core;

import io.verbena.collectives.Plan;
import io.verbena.collectives.Plans;
import io.verbena.collectives.Step;

/** A collective of empty messages. */
final class Barrier extends Collective {
  private final Plan plan;

  Barrier(Engine engine, Plans plans) {
    super(engine);
    plan = plans.barrier();
  }

  @Override
  String describe() {
    return "barrier()";
  }

  @Override
  Plan plan() {
    return plan;
  }

  @Override
  int fingerprint() {
    return 0;
  }

  @Override
  void locate(Transfer transfer, Step step) {
    transfer.over(0, 0);
  }
}
