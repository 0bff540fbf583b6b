package io.verbena.core;

import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Request;
import io.verbena.Status;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** A request for work that the program, or a library, does itself. */
final class ForeignWork extends Operation {
  private final String call;
  private final CompletableFuture<Status> work;
  private @Nullable Status result;

  private ForeignWork(Engine engine, String call, CompletableFuture<Status> work) {
    super(engine);
    this.call = call;
    this.work = work;
  }

  static Request of(Engine engine, String call, CompletableFuture<Status> work) {
    ForeignWork request = new ForeignWork(engine, call, work);
    engine.lock.enter();
    try {
      request.launch();
    } finally {
      engine.lock.exit();
    }
    var _ = work.whenComplete(request::onEnded);
    return request;
  }

  private void onEnded(@Nullable Status status, @Nullable Throwable thrown) {
    engine.lock.enter();
    try {
      if (!isPending()) {
        return;
      }
      result = status;
      Throwable cause = thrown instanceof CompletionException ? thrown.getCause() : thrown;
      if (cause instanceof MpiException failure) {
        fail(new Fault(failure.kind(), String.valueOf(failure.getMessage()), failure));
      } else if (work.isCancelled()) {
        completeCancelled();
      } else if (cause != null) {
        fail(new Fault(ErrorKind.REQUEST, "its work has thrown " + cause, cause));
      } else {
        complete();
      }
    } finally {
      engine.lock.exit();
    }
  }

  @Override
  String describe() {
    return call;
  }

  @Override
  void begin() {}

  @Override
  Status fill(Status status) {
    return result == null
        ? super.fill(status)
        : status.set(result.source(), result.tag(), result.bytes(), result.isCancelled());
  }
}
