package io.verbena.bench;

/** Puts of one buffer into as many slots, then one flush. The time is for one put. */
final class PutStream extends Put {
  private final int slots;

  PutStream(Workbench bench) {
    super(bench, bench.row().variant().window());
    slots = bench.row().variant().window();
  }

  @Override
  public void step() {
    if (leads) {
      for (int slot = 0; slot < slots; slot++) {
        window.put(message, peer, slot * message.count());
      }
      window.flush(peer);
    }
  }

  @Override
  public int operations() {
    return slots;
  }
}
