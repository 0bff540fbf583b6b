package io.verbena.bench;

/**
 * One rank posts receives with distinct tags, and then the other sends to them in reverse. The time
 * is for one message, posting included.
 */
final class Matching extends PairExercise {
  private final int depth;
  private final Buffer buffer;
  private final Object[] slots;
  private final Object[] requests;

  Matching(Workbench bench) {
    super(bench);
    depth = bench.row().variant().depth();
    requests = calls.requests(depth);
    buffer = bench.buffer(depth);
    slots = messages(buffer, depth, depth);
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
    return depth;
  }

  private void sendInReverse() {
    receiveSignal();
    for (int tag = depth - 1; tag >= 0; tag--) {
      calls.send(slots[tag], peer, tag);
    }
  }

  private void receiveAll() {
    for (int tag = 0; tag < depth; tag++) {
      requests[tag] = calls.startReceive(slots[tag], peer, tag);
    }
    sendSignal();
    calls.waitAll(requests);
  }
}
