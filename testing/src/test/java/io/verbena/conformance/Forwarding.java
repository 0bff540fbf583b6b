package io.verbena.conformance;

import io.verbena.Collectives;
import io.verbena.Operations;
import io.verbena.Request;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Lets a case write a collective call once, and make it in any form. */
final class Forwarding {
  private Forwarding() {}

  /** Each call goes to the operation of the same signature, whose request goes to the consumer. */
  static Collectives to(Operations<?> operations, Consumer<Request> requests) {
    return (Collectives)
        Proxy.newProxyInstance(
            Forwarding.class.getClassLoader(),
            new Class<?>[] {Collectives.class},
            (_, method, arguments) -> {
              try {
                requests.accept(
                    (Request)
                        Operations.class
                            .getMethod(method.getName(), method.getParameterTypes())
                            .invoke(operations, arguments));
              } catch (InvocationTargetException failure) {
                throw failure.getCause();
              }
              return null;
            });
  }

  /** The request for the one collective that the code calls. */
  @SuppressWarnings("unchecked") // It comes from those operations.
  static <R extends Request> R request(Operations<R> operations, Consumer<Collectives> code) {
    List<Request> made = new ArrayList<>();
    code.accept(to(operations, made::add));
    return (R) made.getFirst();
  }
}
