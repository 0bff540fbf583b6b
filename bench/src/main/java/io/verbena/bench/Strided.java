package io.verbena.bench;

import io.verbena.Datatype;

/** An echo of every fourth double, with a vector type on both sides. The size is the payload's. */
final class Strided extends PairExercise {
  static final int STRIDE = 4;

  private final int doubles;
  private final Buffer buffer;
  private final Object message;

  Strided(Workbench bench) {
    super(bench);
    doubles = (int) (bench.row().bytes() / Double.BYTES);
    buffer = bench.buffer(STRIDE);
    message = calls.message(buffer.span(0, Datatype.DOUBLE.vector(doubles, 1, STRIDE), 1));
  }

  @Override
  public void prepare(int seed) {
    buffer.fill(leads ? seed : 0);
  }

  @Override
  public void step() {
    pingPong(message, message);
  }

  /** The gaps must keep the pattern of seed 0. */
  @Override
  public void verify(int seed) {
    returnAgain(buffer, message);
    buffer.checkWords(
        0, (long) STRIDE * doubles, index -> Buffer.word(index % STRIDE == 0 ? seed : 0, index));
  }

  @Override
  public int operations() {
    return 2;
  }
}
