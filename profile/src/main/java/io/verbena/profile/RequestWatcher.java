package io.verbena.profile;

import io.verbena.Communicator;
import io.verbena.Request;
import io.verbena.Status;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Charges the waits for a request to the operation that it stands for. Any thread may call. */
final class RequestWatcher extends Watcher {
  final Request request;

  /** Null for the program's own work, or a file's. */
  private final @Nullable Progress progress;

  RequestWatcher(
      WatchedJob job, Face face, Request request, Party party, @Nullable Progress progress) {
    super(job, face, request, party);
    this.request = request;
    this.progress = progress;
  }

  boolean isRunning() {
    return progress != null && progress.isRunning();
  }

  int peer() {
    return progress == null ? Visit.NO_PEER : progress.peer;
  }

  @Override
  int awaited(Call call, @Nullable Object[] arguments) {
    return peer();
  }

  @Override
  @Nullable Object account(
      Call call,
      @Nullable Object[] arguments,
      @Nullable Object result,
      Visit visit,
      long start,
      long end) {
    if (progress == null) {
      return result;
    }
    switch (call.method.getName()) {
      case "start" -> progress.start(visit, start);
      case "await", "test", "get" -> {
        progress.stay(visit, end - start);
        if (call.method.getReturnType() != boolean.class || Boolean.TRUE.equals(result)) {
          end(progress, visit);
        }
      }
      case "isDone" -> progress.stay(visit, end - start);
      default -> {
        if (result instanceof CompletableFuture<?> future) {
          var _ = future.thenAccept(status -> progress.end(null, (Status) status));
        }
      }
    }
    return progress.call.role == Role.MEETING && result instanceof Communicator made
        ? job.watch(made)
        : result;
  }

  /** A wait for several has spent so long on this one, which is complete. */
  void complete(Visit visit, long time) {
    if (progress != null) {
      progress.stay(visit, time);
      end(progress, visit);
    }
  }

  private void end(Progress of, Visit visit) {
    boolean hasStatus = of.call.role.receives() && !request.isActive();
    of.end(visit, hasStatus ? request.status(new Status()) : null);
  }
}
