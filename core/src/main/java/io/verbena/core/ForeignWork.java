package io.verbena.core;

import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Request;
import io.verbena.Span;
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
    return new ForeignWork(engine, call, work).follow(null);
  }

  static Request of(Engine engine, CompletableFuture<Status> work, Span standIn, Span buffer) {
    Fault objection =
        standIn.contiguousAddress() == 0 || standIn.bytes() != buffer.bytes()
            ? new Fault(ErrorKind.BUFFER, "it must be native, contiguous and as long as " + buffer)
            : Checks.writable(buffer);
    if (objection != null) {
      throw objection.inCall(engine.rank, "requestOf(standIn=" + standIn + ")");
    }
    Landing landing = new Landing(engine.pool, buffer);
    CompletableFuture<Status> held =
        work.thenApply(status -> hold(engine, standIn, landing, status));
    return new ForeignWork(engine, "await()", held).follow(landing);
  }

  private static Status hold(Engine engine, Span standIn, Landing landing, Status status) {
    engine.lock.enter();
    try {
      Fault objection = engine.downBecause;
      objection = objection != null ? objection : engine.lifetimes.objectionTo(standIn);
      if (objection != null) {
        throw new MpiException(objection.kind(), objection.cause());
      }
      long bytes = Math.min(status.bytes(), standIn.bytes());
      if (bytes > 0) {
        landing.write(0, standIn.contiguousAddress(), bytes, bytes);
      }
      return status;
    } finally {
      engine.lock.exit();
    }
  }

  private Request follow(@Nullable Landing result) {
    engine.lock.enter();
    try {
      landing = result;
      launch();
    } finally {
      engine.lock.exit();
    }
    var _ = work.whenComplete(this::onEnded);
    return this;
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

  /** What it waits for may be the doing of a rank that is dead. */
  @Override
  void review() {
    Fault fatal = engine.losses.fatal;
    if (fatal != null) {
      fail(fatal);
    }
  }

  @Override
  Status fill(Status status) {
    return result == null
        ? super.fill(status)
        : status.set(result.source(), result.tag(), result.bytes(), result.isCancelled());
  }
}
