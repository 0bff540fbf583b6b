package io.verbena.bench;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.Datatype;
import io.verbena.Span;
import java.lang.foreign.MemorySegment;

/** Counts by a compare-and-swap that always succeeds, and its flush. */
final class CompareSwap extends FetchAdd {
  private final MemorySegment old;
  private final MemorySegment next;
  private final MemorySegment found;
  private final Span expected;
  private final Span replacement;
  private final Span result;

  CompareSwap(Workbench bench) {
    super(bench);
    old = bench.cell(0);
    next = bench.cell(0);
    found = bench.cell(-1);
    expected = Span.of(old, Datatype.LONG);
    replacement = Span.of(next, Datatype.LONG);
    result = Span.of(found, Datatype.LONG);
  }

  @Override
  long fetched() {
    return found.get(JAVA_LONG, 0);
  }

  @Override
  public void step() {
    steps++;
    if (leads) {
      old.set(JAVA_LONG, 0, steps - 1);
      next.set(JAVA_LONG, 0, steps);
      window.compareAndSwap(expected, replacement, result, peer, 0);
      window.flush(peer);
    }
  }
}
