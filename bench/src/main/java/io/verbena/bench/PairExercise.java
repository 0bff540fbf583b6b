package io.verbena.bench;

import io.verbena.Communicator;
import io.verbena.Span;
import java.util.Arrays;

/** An exercise between pairs of ranks: each of the first half leads one of the second. */
abstract class PairExercise implements Exercise {
  static final int DATA = 0;
  private static final int SIGNAL = 1;

  final Communicator world;
  final boolean leads;
  final int peer;
  final Calls<Object, Object> calls;
  private final Object signal;

  PairExercise(Workbench bench) {
    world = bench.world();
    calls = bench.calls();
    signal = calls.message(Span.of(new byte[1]));
    leads = world.rank() < world.size() / 2;
    peer = (world.rank() + world.size() / 2) % world.size();
  }

  /** The buffer's slots as so many messages. If it has only one, that is each of them. */
  final Object[] messages(Buffer buffer, int slots, int count) {
    Object[] messages = new Object[count];
    Arrays.setAll(messages, at -> at < slots ? calls.message(buffer.message(at)) : messages[0]);
    return messages;
  }

  final void pingPong(Object data, Object buffer) {
    if (leads) {
      calls.send(data, peer, DATA);
      calls.receive(buffer, peer, DATA);
    } else {
      calls.receive(buffer, peer, DATA);
      calls.send(data, peer, DATA);
    }
  }

  /**
   * The leader began with the right data, so only a trip into a spoilt buffer proves the return.
   */
  final void returnAgain(Buffer buffer, Object message) {
    if (leads) {
      buffer.fill(0);
      calls.receive(message, peer, DATA);
    } else {
      calls.send(message, peer, DATA);
    }
  }

  final void sendSignal() {
    calls.send(signal, peer, SIGNAL);
  }

  final void receiveSignal() {
    calls.receive(signal, peer, SIGNAL);
  }
}
