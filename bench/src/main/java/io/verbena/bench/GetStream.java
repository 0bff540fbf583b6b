package io.verbena.bench;

import io.verbena.Span;
import java.util.stream.IntStream;

/** A get from each of the window's slots, then one flush. The time is for one get. */
final class GetStream extends Get {
  private final Span[] slots;

  GetStream(Workbench bench) {
    super(bench, bench.row().variant().window());
    int count = bench.row().variant().window();
    slots = IntStream.range(0, count).mapToObj(buffer::message).toArray(Span[]::new);
  }

  @Override
  public void step() {
    if (leads) {
      for (int slot = 0; slot < slots.length; slot++) {
        window.get(slots[slot], peer, slot * slots[slot].count());
      }
      window.flush(peer);
    }
  }

  @Override
  public int operations() {
    return slots.length;
  }
}
