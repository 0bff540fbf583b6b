package io.verbena.core;

import io.verbena.MpiException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The value of a request for objects. The first thread that asks decodes it, outside the lock. */
final class Outcome {
  private boolean isKnown;
  private @Nullable Object value;
  private @Nullable Fault failure;

  /** Waits, and then gives the same value, or throws the same failure, at every call. */
  @SuppressWarnings({"unchecked", "NullAway", "TypeParameterUnusedInFormals"})
  <R extends @Nullable Object> R of(
      Operation request, CoreCommunicator on, Supplier<@Nullable Object> decoding) {
    request.await();
    Fault cause = request.fault != null ? request.fault : settle(decoding);
    if (cause != null) {
      throw on.refuse(cause, request.describe());
    }
    return (R) value;
  }

  private synchronized @Nullable Fault settle(Supplier<@Nullable Object> decoding) {
    if (!isKnown) {
      try {
        value = decoding.get();
      } catch (MpiException e) {
        failure = Fault.of(e);
      }
      isKnown = true;
    }
    return failure;
  }
}
