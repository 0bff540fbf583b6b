package io.verbena.bench;

/** A blocking ping-pong, from one buffer into another. The time is one way. */
class Latency extends PairExercise {
  final Buffer out;
  final Buffer in;
  final Object outgoing;
  final Object incoming;

  Latency(Workbench bench) {
    super(bench);
    out = bench.buffer(1);
    in = bench.buffer(1);
    outgoing = calls.message(out.message(0));
    incoming = calls.message(in.message(0));
  }

  @Override
  public void prepare(int seed) {
    out.fill(seed + world.rank());
  }

  @Override
  public void step() {
    pingPong(outgoing, incoming);
  }

  @Override
  public void verify(int seed) {
    in.check(seed + peer);
  }

  @Override
  public int operations() {
    return 2;
  }
}
