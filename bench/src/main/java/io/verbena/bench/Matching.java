package io.verbena.bench;

import io.verbena.Operations;
import io.verbena.Request;
import io.verbena.Span;
import java.util.Arrays;

/**
 * One rank posts receives with distinct tags, and then the other sends to them in reverse. The time
 * is for one message, posting included.
 */
final class Matching extends PairExercise {
  static final int RECEIVES = 2048;

  private final Operations<Request> async;
  private final Buffer buffer;
  private final Span[] slots = new Span[RECEIVES];
  private final Request[] requests = new Request[RECEIVES];

  Matching(Workbench bench) {
    super(bench);
    async = world.async();
    buffer = bench.buffer(RECEIVES);
    Arrays.setAll(slots, buffer::message);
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
      world.send(slots[tag], peer, tag);
    }
  }

  private void receiveAll() {
    for (int tag = 0; tag < RECEIVES; tag++) {
      requests[tag] = async.receive(slots[tag], peer, tag);
    }
    sendSignal();
    Request.waitAll(requests);
  }
}
