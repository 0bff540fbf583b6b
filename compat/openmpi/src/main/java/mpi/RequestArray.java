package mpi;

import io.verbena.MpiException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One wait or test of many requests. Those that it finds complete become null or inactive. */
final class RequestArray {
  private final @Nullable Request[] handles;
  private final io.verbena.@Nullable Request[] active;

  RequestArray(@Nullable Request[] handles) {
    this.handles = handles;
    // A new array is cheaper than a kept one, each store into which the collector must note.
    active = new io.verbena.Request[handles.length];
    for (int index = 0; index < handles.length; index++) {
      Request handle = handles[index];
      active[index] = handle == null ? null : handle.active;
    }
  }

  boolean all(boolean waits) throws MPIException {
    try {
      if (waits) {
        io.verbena.Request.waitAll(active);
      } else if (!io.verbena.Request.testAll(active)) {
        return false;
      }
    } catch (MpiException e) {
      throw raise(e, MPI.ERR_IN_STATUS);
    }
    for (int index = 0; index < handles.length; index++) {
      retire(index);
    }
    return true;
  }

  /** An index, or what Verbena gives in its place. */
  int any(boolean waits) throws MPIException {
    try {
      int index = waits ? io.verbena.Request.waitAny(active) : io.verbena.Request.testAny(active);
      if (index >= 0) {
        retire(index);
      }
      return index;
    } catch (MpiException e) {
      throw raise(e, Refusal.classOf(e));
    }
  }

  int @Nullable [] some(boolean waits) throws MPIException {
    try {
      int[] indices =
          waits ? io.verbena.Request.waitSome(active) : io.verbena.Request.testSome(active);
      for (int index : indices) {
        retire(index);
      }
      return indices.length > 0 || isAnyActive() ? indices : null;
    } catch (MpiException e) {
      throw raise(e, MPI.ERR_IN_STATUS);
    }
  }

  private boolean isAnyActive() {
    for (io.verbena.Request request : active) {
      if (request != null) {
        return true;
      }
    }
    return false;
  }

  Status status(int index) {
    return index < 0 ? Status.empty(MPI.UNDEFINED) : Request.statusOf(active[index], index);
  }

  Status[] statuses() {
    Status[] statuses = new Status[active.length];
    Arrays.setAll(statuses, this::status);
    return statuses;
  }

  Status @Nullable [] someStatuses(boolean waits) throws MPIException {
    int[] indices = some(waits);
    return indices == null
        ? null
        : Arrays.stream(indices).mapToObj(this::status).toArray(Status[]::new);
  }

  private void retire(int index) {
    Request handle = handles[index];
    if (handle != null) {
      handle.active = null;
    }
  }

  /** It ends the job only if the handlers of all requests that the call has completed say so. */
  private MPIException raise(MpiException failure, int errorClass) {
    Errors mildest = null;
    for (Request handle : handles) {
      if (handle != null && handle.active != null && !handle.active.isActive()) {
        handle.active = null;
        mildest = mildest == null || mildest.handler.endsJob ? handle.errors : mildest;
      }
    }
    return (mildest == null ? Errors.unowned() : mildest).raise(failure, errorClass);
  }
}
