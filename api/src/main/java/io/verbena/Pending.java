package io.verbena;

import org.jspecify.annotations.Nullable;

/**
 * A request that gives a value. Any thread may call. The value is the program's to keep.
 *
 * @param <T> the kind of value
 */
public interface Pending<T extends @Nullable Object> extends Request {
  /** Waits for completion, and gives the value, or throws the failure, at every call. */
  T get();
}
