package io.verbena.bench;

/**
 * A window of nonblocking sends into as many slots. One way, an acknowledgement ends the step. The
 * time is for one message, of all pairs and directions.
 *
 * <p>Reused data is one buffer, sent again and again. Fresh data has a slot for each send, whose
 * every cache line is written before and read after.
 */
final class Flood extends PairExercise {
  private final boolean sends;
  private final boolean receives;
  private final boolean fresh;
  private final int window;
  private final Buffer out;
  private final Buffer in;
  private final Object[] outgoing;
  private final Object[] incoming;
  private final Object[] requests;
  private long round;

  Flood(Workbench bench, boolean bothWays) {
    super(bench);
    sends = leads || bothWays;
    receives = !leads || bothWays;
    fresh = bench.row().variant().fresh();
    window = bench.row().variant().window();
    int sent = sends ? window : 0;
    int received = receives ? window : 0;
    int slotsOut = fresh ? sent : Math.min(sent, 1);
    out = bench.buffer(slotsOut);
    in = bench.buffer(received);
    outgoing = messages(out, slotsOut, sent);
    incoming = messages(in, received, received);
    requests = calls.requests(sent + received);
  }

  @Override
  public void prepare(int seed) {
    out.fillSlots(seed + world.rank());
  }

  @Override
  public void step() {
    if (fresh) {
      out.stamp(++round);
      move();
      in.checkStamp(round);
    } else {
      move();
    }
    acknowledge();
  }

  /** Fresh steps checked a word of each line; one more window checks every byte. */
  @Override
  public void verify(int seed) {
    if (fresh) {
      prepare(seed);
      move();
    }
    in.checkSlots(seed + peer);
  }

  @Override
  public int operations() {
    return window * (sends && receives ? 2 : 1) * (world.size() / 2);
  }

  private void move() {
    if (receives) {
      startReceives();
    }
    if (sends) {
      startSends();
    }
    calls.waitAll(requests);
  }

  private void startReceives() {
    for (int slot = 0; slot < incoming.length; slot++) {
      requests[slot] = calls.startReceive(incoming[slot], peer, DATA);
    }
  }

  private void startSends() {
    int first = incoming.length;
    for (int slot = 0; slot < outgoing.length; slot++) {
      requests[first + slot] = calls.startSend(outgoing[slot], peer, DATA);
    }
  }

  private void acknowledge() {
    if (!receives) {
      receiveSignal();
    } else if (!sends) {
      sendSignal();
    }
  }
}
