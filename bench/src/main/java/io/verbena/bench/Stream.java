package io.verbena.bench;

import java.util.Arrays;

/**
 * A window of nonblocking sends of one buffer, into as many slots, then an acknowledgement. The
 * time is for one message.
 */
final class Stream extends PairExercise {
  static final int WINDOW = 64;

  private final long bytes;
  private final Buffer buffer;
  private final Object[] slots;
  private final Object[] requests;

  Stream(Workbench bench) {
    super(bench);
    requests = calls.requests(WINDOW);
    bytes = bench.row().bytes();
    slots = new Object[leads ? 1 : WINDOW];
    buffer = bench.buffer(slots.length);
    Arrays.setAll(slots, slot -> calls.message(buffer.message(slot)));
  }

  @Override
  public void prepare(int seed) {
    if (leads) {
      buffer.fill(seed);
    }
  }

  @Override
  public void step() {
    if (leads) {
      sendWindow();
    } else {
      receiveWindow();
    }
  }

  @Override
  public void verify(int seed) {
    for (int slot = 0; slot < slots.length; slot++) {
      buffer.check(seed, slot * bytes, bytes);
    }
  }

  @Override
  public int operations() {
    return WINDOW;
  }

  private void sendWindow() {
    Object message = slots[0];
    for (int slot = 0; slot < WINDOW; slot++) {
      requests[slot] = calls.startSend(message, peer, DATA);
    }
    calls.waitAll(requests);
    receiveSignal();
  }

  private void receiveWindow() {
    for (int slot = 0; slot < WINDOW; slot++) {
      requests[slot] = calls.startReceive(slots[slot], peer, DATA);
    }
    calls.waitAll(requests);
    sendSignal();
  }
}
