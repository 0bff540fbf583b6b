package io.verbena.bench;

import io.verbena.Communicator;
import io.verbena.Span;

/** An exercise between two ranks, in which rank 0 leads. */
abstract class PairExercise implements Exercise {
  static final int DATA = 0;
  private static final int SIGNAL = Matching.RECEIVES;

  final Communicator world;
  final boolean leads;
  final int peer;
  private final Span signal = Span.of(new byte[1]);

  PairExercise(Workbench bench) {
    world = bench.world();
    leads = world.rank() == 0;
    peer = 1 - world.rank();
  }

  final void pingPong(Span data, Span buffer) {
    if (leads) {
      world.send(data, peer, DATA);
      world.receive(buffer, peer, DATA);
    } else {
      world.receive(buffer, peer, DATA);
      world.send(data, peer, DATA);
    }
  }

  /**
   * The leader began with the right data, so only a trip into a spoilt buffer proves the return.
   */
  final void returnAgain(Buffer buffer, Span message) {
    if (leads) {
      buffer.fill(0);
      world.receive(message, peer, DATA);
    } else {
      world.send(message, peer, DATA);
    }
  }

  final void sendSignal() {
    world.send(signal, peer, SIGNAL);
  }

  final void receiveSignal() {
    world.receive(signal, peer, SIGNAL);
  }
}
