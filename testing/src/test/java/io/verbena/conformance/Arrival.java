package io.verbena.conformance;

import static io.verbena.conformance.Checks.expectStatus;

import io.verbena.Communicator;
import io.verbena.Request;
import io.verbena.Span;
import io.verbena.Status;

/** Which of a message and its receive reaches the receiver first. */
enum Arrival {
  RECEIVE_FIRST,
  MESSAGE_FIRST,
  /** The receiver blocks as soon as it has told the sender to go, and so is usually first. */
  RECEIVER_BLOCKS;

  private static final int GO = 1_000_000;

  /** Cycles through them. */
  static Arrival number(int number) {
    return Cycle.pick(values(), number);
  }

  /** Moves the seed's payload from the sender's region to the other rank's, and checks both. */
  void transfer(Communicator world, int sender, Region mine, int seed) {
    if (world.rank() == sender) {
      send(world, mine.fill(seed).span(), 1 - sender, seed);
    } else {
      expectStatus(receive(world, mine.clear().span(), sender, seed), sender, seed, mine.bytes());
    }
    mine.expect(seed);
  }

  void send(Communicator world, Span data, int destination, int tag) {
    if (this != MESSAGE_FIRST) {
      world.receive(Span.empty(), destination, GO);
    }
    world.send(data, destination, tag);
  }

  Status receive(Communicator world, Span buffer, int source, int tag) {
    if (this == RECEIVE_FIRST) {
      Request request = world.async().receive(buffer, source, tag);
      world.send(Span.empty(), source, GO);
      return request.await();
    }
    if (this == MESSAGE_FIRST) {
      world.probe(source, tag);
    } else {
      world.send(Span.empty(), source, GO);
    }
    return world.receive(buffer, source, tag, new Status());
  }
}
