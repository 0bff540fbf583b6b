package io.verbena;

import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The operations of an {@link ObjectChannel} as requests. Any thread may call.
 *
 * <p>A call encodes its objects before it returns, so the program may change them at once. The
 * first {@link Pending#get} decodes the result, applies what is left to apply of a reduction's
 * function, and throws if either fails.
 *
 * <p>Each method means what that of its name means in {@link ObjectChannel}.
 *
 * @param <T> the type of the objects
 */
public interface ObjectOperations<T extends @Nullable Object> {
  default Request send(T value, int destination, int tag) {
    return send(value, destination, tag, SendMode.STANDARD);
  }

  Request send(T value, int destination, int tag, SendMode mode);

  Pending<T> receive(int source, int tag);

  Pending<T> broadcast(@Nullable T value, int root);

  Pending<List<T>> gather(T value, int root);

  Pending<T> scatter(@Nullable List<? extends T> values, int root);

  Pending<List<T>> allGather(T value);

  Pending<List<T>> allToAll(List<? extends T> values);

  Pending<@Nullable T> reduce(T value, BinaryOperator<T> function, int root);

  Pending<T> allReduce(T value, BinaryOperator<T> function);

  Pending<T> scan(T value, BinaryOperator<T> function);

  Pending<@Nullable T> exclusiveScan(T value, BinaryOperator<T> function);
}
