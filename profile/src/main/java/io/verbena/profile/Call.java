package io.verbena.profile;

import io.verbena.Attribute;
import io.verbena.Blocks;
import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.ErrorHandler;
import io.verbena.Span;
import io.verbena.Status;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A method of the API, and which of its arguments is which. Immutable. */
final class Call {
  final String name;
  final Role role;
  final Method method;
  final boolean isLeftTogether;
  final boolean startsRequest;
  final boolean takesObjects;

  /** What the result is watched as. */
  final @Nullable Face result;

  /** The arguments that the program and the library know as different objects. */
  final int[] handles;

  private final int[] numbers;
  private final int[] buffers;
  private final int datatype;

  /** The overload that also tells the source and the size, if this one does not. */
  private final @Nullable Method withStatus;

  Call(String name, Method method, @Nullable Face result) {
    this.name = name;
    this.method = method;
    this.result = result;
    role = Role.of(method);
    startsRequest = result != null && result.isRequest();
    isLeftTogether = !startsRequest && Role.isLeftTogether(method);
    List<Class<?>> types = List.of(method.getParameterTypes());
    handles =
        method.getName().equals("equals")
            ? new int[] {0}
            : indicesOf(types, List.of(Communicator.class, ErrorHandler.class, Attribute.class));
    numbers = indicesOf(types, List.of(int.class));
    buffers = indicesOf(types, List.of(Span.class, Blocks.class));
    takesObjects = buffers.length == 0 && !types.isEmpty() && !types.getFirst().isPrimitive();
    datatype = types.indexOf(Datatype.class);
    withStatus = role.receives() ? overloadWithStatus(method) : null;
  }

  private static int[] indicesOf(List<Class<?>> types, List<Class<?>> wanted) {
    return IntStream.range(0, types.size()).filter(i -> wanted.contains(types.get(i))).toArray();
  }

  private static @Nullable Method overloadWithStatus(Method method) {
    Class<?>[] types = Arrays.copyOf(method.getParameterTypes(), method.getParameterCount() + 1);
    types[types.length - 1] = Status.class;
    try {
      return method.getDeclaringClass().getMethod(method.getName(), types);
    } catch (NoSuchMethodException none) {
      return null;
    }
  }

  static @Nullable Object invoke(Method method, Object target, @Nullable Object[] arguments)
      throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
  }

  /** With a last one for the status, if the call can give one. */
  @Nullable Object[] completed(@Nullable Object[] arguments) {
    if (withStatus == null) {
      return arguments;
    }
    @Nullable Object[] all = Arrays.copyOf(arguments, arguments.length + 1);
    all[arguments.length] = new Status();
    return all;
  }

  /** Takes {@link #completed} arguments. */
  @Nullable Object invoke(Object target, @Nullable Object[] arguments) throws Throwable {
    return invoke(withStatus == null ? method : withStatus, target, arguments);
  }

  /** The destination, target or root. */
  int partner(@Nullable Object[] arguments) {
    return number(arguments, 0);
  }

  int source(@Nullable Object[] arguments) {
    return number(arguments, role == Role.EXCHANGE ? 2 : 0);
  }

  /** The rank that the call may wait for, in the communicator. */
  int awaited(@Nullable Object[] arguments) {
    return switch (role) {
      case RECEIVE, EXCHANGE, PROBE -> source(arguments);
      case SEND, PUT, GET -> partner(arguments);
      default -> Communicator.UNDEFINED;
    };
  }

  private int number(@Nullable Object[] arguments, int which) {
    return which < numbers.length && arguments[numbers[which]] instanceof Integer number
        ? number
        : Communicator.UNDEFINED;
  }

  boolean hasBuffers() {
    return buffers.length > 0;
  }

  /** A span, blocks or null. A call in place may have one buffer, both data and result. */
  @Nullable Object data(@Nullable Object[] arguments) {
    return hasBuffers() ? arguments[buffers[0]] : null;
  }

  @Nullable Object result(@Nullable Object[] arguments) {
    return hasBuffers() ? arguments[buffers[buffers.length - 1]] : null;
  }

  /** The bytes that an access to a window names at its target, or -1. */
  long targetBytes(@Nullable Object[] arguments) {
    return datatype >= 0
            && arguments[datatype] instanceof Datatype type
            && arguments[datatype + 1] instanceof Long count
        ? type.size() * count
        : -1;
  }
}
