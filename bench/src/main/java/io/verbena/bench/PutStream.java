package io.verbena.bench;

/** Puts of one buffer into as many slots, then one flush. The time is for one put. */
final class PutStream extends Put {
  PutStream(Workbench bench) {
    super(bench, Stream.WINDOW);
  }

  @Override
  public void step() {
    if (leads) {
      for (int slot = 0; slot < Stream.WINDOW; slot++) {
        window.put(message, peer, slot * message.count());
      }
      window.flush(peer);
    }
  }

  @Override
  public int operations() {
    return Stream.WINDOW;
  }
}
