package io.verbena.conformance;

import io.verbena.Collectives;
import io.verbena.Communicator;
import io.verbena.Operations;
import io.verbena.PersistentRequest;
import io.verbena.Request;
import java.util.function.Consumer;
import java.util.function.Function;

/** The two ways to get an operation in flight. */
enum Start {
  ASYNC,
  PERSISTENT;

  Request of(Communicator world, Function<Operations<?>, Request> operation) {
    if (this == ASYNC) {
      return operation.apply(world.async());
    }
    PersistentRequest request = (PersistentRequest) operation.apply(world.persistent());
    request.start();
    return request;
  }

  Request collective(Communicator world, Consumer<Collectives> call) {
    return of(world, operations -> Forwarding.request(operations, call));
  }
}
