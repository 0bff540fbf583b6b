package io.verbena.bench;

/** A blocking ping-pong in which each rank sends back the very buffer that it received into. */
final class Echo extends PairExercise {
  private final Buffer buffer;
  private final Object message;

  Echo(Workbench bench) {
    super(bench);
    buffer = bench.buffer(1);
    message = calls.message(buffer.message(0));
  }

  @Override
  public void prepare(int seed) {
    if (leads) {
      buffer.fill(seed);
    }
  }

  @Override
  public void step() {
    pingPong(message, message);
  }

  @Override
  public void verify(int seed) {
    buffer.check(seed);
    returnAgain(buffer, message);
    buffer.check(seed);
  }

  @Override
  public int operations() {
    return 2;
  }
}
