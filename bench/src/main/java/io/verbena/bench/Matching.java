package io.verbena.bench;

import java.util.Arrays;

/**
 * One rank posts receives with distinct tags, and then the other sends to them in reverse. The time
 * is for one message, posting included.
 */
final class Matching extends PairExercise {
  static final int RECEIVES = 2048;

  private final Buffer buffer;
  private final Object[] slots = new Object[RECEIVES];
  private final Object[] requests;

  Matching(Workbench bench) {
    super(bench);
    requests = calls.requests(RECEIVES);
    buffer = bench.buffer(RECEIVES);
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
      sendInReverse();
    } else {
      receiveAll();
    }
  }

  @Override
  public void verify(int seed) {
    buffer.check(seed);
  }

  @Override
  public int operations() {
    return RECEIVES;
  }

  private void sendInReverse() {
    receiveSignal();
    for (int tag = RECEIVES - 1; tag >= 0; tag--) {
      calls.send(slots[tag], peer, tag);
    }
  }

  private void receiveAll() {
    for (int tag = 0; tag < RECEIVES; tag++) {
      requests[tag] = calls.startReceive(slots[tag], peer, tag);
    }
    sendSignal();
    calls.waitAll(requests);
  }
}
