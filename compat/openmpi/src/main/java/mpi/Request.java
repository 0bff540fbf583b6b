package mpi;

import io.verbena.MpiException;
import org.jspecify.annotations.Nullable;

/**
 * An operation in flight, which becomes null when a wait or a test finds it complete. One thread at
 * a time may wait for it or test it, and any may cancel it. Arrays of requests may hold nulls. It
 * owns its buffers until it is found complete.
 */
public class Request implements Freeable {
  final Errors errors;

  /** Null while it is null or inactive. */
  io.verbena.@Nullable Request active;

  Request(io.verbena.@Nullable Request active, Errors errors) {
    this.active = active;
    this.errors = errors;
  }

  public boolean isNull() {
    return active == null;
  }

  /** The operation goes on. Freeing a null request does nothing. */
  @Override
  public void free() throws MPIException {
    active = null;
  }

  public final void cancel() throws MPIException {
    try {
      io.verbena.Request request = active;
      if (request != null) {
        request.cancel();
      } else if (isNull()) {
        throw Refusal.ofNull(MPI.ERR_REQUEST, "request");
      }
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public final void waitFor() throws MPIException {
    await();
  }

  public final Status waitStatus() throws MPIException {
    io.verbena.Status status = await();
    return status == null ? Status.empty(0) : new Status(status);
  }

  private io.verbena.@Nullable Status await() throws MPIException {
    try {
      io.verbena.Request request = active;
      try {
        return request == null ? null : request.await();
      } finally {
        active = null;
      }
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public final boolean test() throws MPIException {
    io.verbena.Request request = active;
    try {
      if (request != null && !request.test()) {
        return false;
      }
    } catch (MpiException e) {
      active = null;
      throw errors.raise(e);
    }
    active = null;
    return true;
  }

  /** Null if it is not complete. */
  public final @Nullable Status testStatus() throws MPIException {
    io.verbena.Request request = active;
    return test() ? statusOf(request, 0) : null;
  }

  /** As {@link #testStatus}, but the request stays active. */
  public final @Nullable Status getStatus() throws MPIException {
    try {
      io.verbena.Request request = active;
      return request == null || request.isDone() ? statusOf(request, 0) : null;
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  static Status statusOf(io.verbena.@Nullable Request done, int index) {
    return done == null ? Status.empty(index) : new Status(done.status(), index);
  }

  public static void waitAll(@Nullable Request[] requests) throws MPIException {
    new RequestArray(requests).all(true);
  }

  public static boolean testAll(@Nullable Request[] requests) throws MPIException {
    return new RequestArray(requests).all(false);
  }

  public static Status[] waitAllStatus(@Nullable Request[] requests) throws MPIException {
    RequestArray array = new RequestArray(requests);
    array.all(true);
    return array.statuses();
  }

  /** Null unless all are complete. */
  public static Status @Nullable [] testAllStatus(@Nullable Request[] requests)
      throws MPIException {
    RequestArray array = new RequestArray(requests);
    return array.all(false) ? array.statuses() : null;
  }

  /** An index, or {@link MPI#UNDEFINED} if none is active. */
  public static int waitAny(@Nullable Request[] requests) throws MPIException {
    return indexOf(new RequestArray(requests).any(true));
  }

  /** An index, or {@link MPI#UNDEFINED} if none is active or none is complete. */
  public static int testAny(@Nullable Request[] requests) throws MPIException {
    return indexOf(new RequestArray(requests).any(false));
  }

  private static int indexOf(int found) {
    return found < 0 ? MPI.UNDEFINED : found;
  }

  public static Status waitAnyStatus(@Nullable Request[] requests) throws MPIException {
    RequestArray array = new RequestArray(requests);
    return array.status(array.any(true));
  }

  /** Null if some are active, and none is complete. */
  public static @Nullable Status testAnyStatus(@Nullable Request[] requests) throws MPIException {
    RequestArray array = new RequestArray(requests);
    int index = array.any(false);
    return index == io.verbena.Request.NONE_READY ? null : array.status(index);
  }

  /** Like the other forms for some requests, it gives null if none is active. */
  public static int @Nullable [] waitSome(@Nullable Request[] requests) throws MPIException {
    return new RequestArray(requests).some(true);
  }

  public static int @Nullable [] testSome(@Nullable Request[] requests) throws MPIException {
    return new RequestArray(requests).some(false);
  }

  public static Status @Nullable [] waitSomeStatus(@Nullable Request[] requests)
      throws MPIException {
    return new RequestArray(requests).someStatuses(true);
  }

  public static Status @Nullable [] testSomeStatus(@Nullable Request[] requests)
      throws MPIException {
    return new RequestArray(requests).someStatuses(false);
  }
}
