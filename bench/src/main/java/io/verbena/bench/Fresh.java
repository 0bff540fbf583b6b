package io.verbena.bench;

/** A ping-pong in which the sender rewrites, and the receiver reads, every cache line. */
final class Fresh extends Latency {
  private long round;

  Fresh(Workbench bench) {
    super(bench);
  }

  @Override
  public void prepare(int seed) {}

  @Override
  public void step() {
    round++;
    if (leads) {
      stampAndSend();
      receiveAndRead();
    } else {
      receiveAndRead();
      stampAndSend();
    }
  }

  /** The steps checked a word of each line; one more trip checks every byte. */
  @Override
  public void verify(int seed) {
    super.prepare(seed);
    super.step();
    super.verify(seed);
  }

  private void stampAndSend() {
    out.stamp(round);
    calls.send(outgoing, peer, DATA);
  }

  private void receiveAndRead() {
    calls.receive(incoming, peer, DATA);
    in.checkStamp(round);
  }
}
