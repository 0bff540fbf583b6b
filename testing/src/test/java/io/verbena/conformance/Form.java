package io.verbena.conformance;

import io.verbena.Collectives;
import io.verbena.Communicator;
import io.verbena.Operations;
import io.verbena.PersistentRequest;
import io.verbena.Request;
import io.verbena.SendMode;
import io.verbena.Span;
import io.verbena.Status;
import java.util.function.Consumer;
import java.util.function.Function;

/** The three forms of each operation. Every method returns once the operation is complete. */
enum Form {
  BLOCKING,
  ASYNC,
  PERSISTENT;

  void send(Communicator world, Span data, int destination, int tag, SendMode mode) {
    run(
        world,
        _ -> world.send(data, destination, tag, mode),
        calls -> calls.send(data, destination, tag, mode));
  }

  Status receive(Communicator world, Span buffer, int source, int tag) {
    return run(
        world,
        status -> world.receive(buffer, source, tag, status),
        calls -> calls.receive(buffer, source, tag));
  }

  Status sendReceive(
      Communicator world, Span data, int to, int sendTag, Span buffer, int from, int tag) {
    return run(
        world,
        status -> world.sendReceive(data, to, sendTag, buffer, from, tag, status),
        calls -> calls.sendReceive(data, to, sendTag, buffer, from, tag));
  }

  Status sendReceiveReplace(
      Communicator world, Span buffer, int to, int sendTag, int from, int tag) {
    return run(
        world,
        status -> world.sendReceiveReplace(buffer, to, sendTag, from, tag, status),
        calls -> calls.sendReceiveReplace(buffer, to, sendTag, from, tag));
  }

  Collectives collectives(Communicator world) {
    return switch (this) {
      case BLOCKING -> world;
      case ASYNC -> Forwarding.to(world.async(), Request::await);
      case PERSISTENT ->
          Forwarding.to(
              world.persistent(),
              request -> {
                try (PersistentRequest once = (PersistentRequest) request) {
                  once.start();
                  once.await();
                }
              });
    };
  }

  private Status run(
      Communicator world, Consumer<Status> blocking, Function<Operations<?>, Request> operation) {
    if (this == BLOCKING) {
      Status status = new Status();
      blocking.accept(status);
      return status;
    }
    return (this == ASYNC ? Start.ASYNC : Start.PERSISTENT).of(world, operation).await();
  }
}
