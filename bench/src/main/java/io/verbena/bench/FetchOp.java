package io.verbena.bench;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.Datatype;
import io.verbena.Op;
import io.verbena.Span;
import java.lang.foreign.MemorySegment;

/** The same addition as C does it: from one buffer, into another, with a flush. */
final class FetchOp extends FetchAdd {
  private final MemorySegment previous;
  private final Span one;
  private final Span result;

  FetchOp(Workbench bench) {
    super(bench);
    previous = bench.cell(0);
    one = Span.of(bench.cell(1), Datatype.LONG);
    result = Span.of(previous, Datatype.LONG);
  }

  @Override
  long fetched() {
    return previous.get(JAVA_LONG, 0);
  }

  @Override
  public void step() {
    steps++;
    if (leads) {
      window.fetchAndOp(one, result, peer, 0, Op.SUM);
      window.flush(peer);
    }
  }
}
