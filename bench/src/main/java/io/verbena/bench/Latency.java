package io.verbena.bench;

import io.verbena.Span;

/** A blocking ping-pong, from one buffer into another. The time is one way. */
class Latency extends PairExercise {
  final Buffer out;
  final Buffer in;
  final Span outgoing;
  final Span incoming;

  Latency(Workbench bench) {
    super(bench);
    out = bench.buffer(1);
    in = bench.buffer(1);
    outgoing = out.message(0);
    incoming = in.message(0);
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
