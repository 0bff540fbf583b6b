package io.verbena.collectives;

import java.util.List;

/**
 * Reduce-scatter for commutative operations: ⌈log p⌉ rounds, and (p-1) n bytes, whatever p is. A
 * rank holds the blocks from its own onwards, round the circle, and in each round gives the far
 * half to the rank at which that half begins. A half that passes the end takes two messages.
 */
final class RecursiveHalving {
  private RecursiveHalving() {}

  /** The input is a part for each rank. Returns where this rank's is, reduced. */
  static Slice reduceScatter(Builder plan, Area input) {
    Row partials = Row.of(input);
    int held = plan.size;
    while (held > 1) {
      int kept = (held + 1) / 2;
      int given = held - kept;
      for (Slice far : partials.around(plan.rank + kept, given, plan.size)) {
        plan.send(plan.ahead(kept), far);
      }
      List<Slice> near = partials.around(plan.rank, given, plan.size);
      for (Slice own : near) {
        plan.receive(plan.ahead(-kept), own.inbox());
      }
      if (kept > given) {
        Slice middle = partials.block(plan.ahead(given));
        plan.copy(middle, middle.in(Area.WORK));
      }
      plan.await();
      for (Slice own : near) {
        plan.reduce(own.inbox(), own, own.in(Area.WORK));
      }
      partials = Row.of(Area.WORK);
      held = kept;
    }
    return partials.block(plan.rank);
  }
}
