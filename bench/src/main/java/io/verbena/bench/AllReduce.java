package io.verbena.bench;

import io.verbena.Communicator;
import io.verbena.Op;
import io.verbena.Span;

/** Sums of doubles, from one buffer into another. */
final class AllReduce implements Exercise {
  private final Communicator world;
  private final int doubles;
  private final Buffer out;
  private final Buffer in;
  private final Span data;
  private final Span result;

  AllReduce(Workbench bench) {
    world = bench.world();
    doubles = (int) (bench.row().bytes() / Double.BYTES);
    out = bench.buffer(1);
    in = bench.buffer(1);
    data = out.message(0);
    result = in.message(0);
  }

  @Override
  public void prepare(int seed) {
    out.fill(seed + world.rank());
  }

  @Override
  public void step() {
    world.allReduce(data, result, Op.SUM);
  }

  /** The ranks' words are an arithmetic series. */
  @Override
  public void verify(int seed) {
    int ranks = world.size();
    for (int index = 0; index < doubles; index++) {
      double sum = (Buffer.word(seed, index) + Buffer.word(seed + ranks - 1, index)) * ranks / 2;
      in.checkWord((long) index * Double.BYTES, sum);
    }
  }
}
