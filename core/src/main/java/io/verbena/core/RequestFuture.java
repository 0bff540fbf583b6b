package io.verbena.core;

import io.verbena.MpiException;
import io.verbena.Status;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One run of an operation, as a future. */
final class RequestFuture extends CompletableFuture<Status> {
  private final Operation operation;

  RequestFuture(Operation operation) {
    this.operation = operation;
  }

  /** Dependents are the program's code, so they must not run under the engine's lock. */
  void settle(Status status, @Nullable MpiException failure) {
    Thread.ofVirtual()
        .name("verbena-future")
        .start(
            () -> {
              if (failure == null) {
                complete(status);
              } else {
                completeExceptionally(failure);
              }
            });
  }

  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    operation.cancelRunOf(this);
    return super.cancel(mayInterruptIfRunning);
  }
}
