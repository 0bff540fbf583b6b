package io.verbena.bench;

import io.verbena.Operations;
import io.verbena.Request;
import io.verbena.Span;
import java.util.Arrays;

/**
 * A window of nonblocking sends of one buffer, into as many slots, then an acknowledgement. The
 * time is for one message.
 */
final class Stream extends PairExercise {
  static final int WINDOW = 64;

  private final Operations<Request> async;
  private final long bytes;
  private final Buffer buffer;
  private final Span[] slots;
  private final Request[] requests = new Request[WINDOW];

  Stream(Workbench bench) {
    super(bench);
    async = world.async();
    bytes = bench.row().bytes();
    slots = new Span[leads ? 1 : WINDOW];
    buffer = bench.buffer(slots.length);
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
    Span message = slots[0];
    for (int slot = 0; slot < WINDOW; slot++) {
      requests[slot] = async.send(message, peer, DATA);
    }
    Request.waitAll(requests);
    receiveSignal();
  }

  private void receiveWindow() {
    for (int slot = 0; slot < WINDOW; slot++) {
      requests[slot] = async.receive(slots[slot], peer, DATA);
    }
    Request.waitAll(requests);
    sendSignal();
  }
}
