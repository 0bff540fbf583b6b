package mpi;

import static java.util.Objects.requireNonNull;

import io.verbena.MpiException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A send or a receive in flight. It is null again once a wait or a test has reported it. One thread
 * at a time may use it, but any may cancel it. The static calls skip nulls in their arrays. It owns
 * its array until it is reported.
 */
public class Request {
  private io.verbena.@Nullable Request active;

  /** Null for a send. */
  private @Nullable Datatype received;

  /** The last step of a receive that does not go straight into an array. */
  private @Nullable Function<io.verbena.Status, Status> landing;

  private int sendTag;
  private boolean mayBeCancelled;

  Request() {}

  final Request sending(io.verbena.Request send, int tag) {
    active = send;
    sendTag = tag;
    return this;
  }

  final Request receiving(io.verbena.Request receive, Datatype datatype) {
    active = receive;
    received = datatype;
    return this;
  }

  final Request receiving(
      io.verbena.Request receive, Function<io.verbena.Status, Status> lastStep) {
    active = receive;
    landing = lastStep;
    return this;
  }

  final void takeOver(Request started) {
    active = started.active;
    received = started.received;
    landing = started.landing;
    sendTag = started.sendTag;
    mayBeCancelled = false;
  }

  /** Of a request that Verbena has reported complete. */
  private Status report() {
    return report(null);
  }

  /** A loop lends it a status of Verbena's, to spare one for each request. */
  private Status report(io.verbena.@Nullable Status spare) {
    io.verbena.Request done = active;
    if (done == null) {
      return Status.empty();
    }
    active = null;
    if (received != null) {
      return new Status().set(spare == null ? done.status() : done.status(spare), received);
    }
    return landing == null && !mayBeCancelled
        ? new Status(MPI.UNDEFINED, sendTag)
        : land(done.status());
  }

  private Status land(io.verbena.Status found) {
    if (found.isCancelled()) {
      return new Status().setEnvelope(found);
    }
    return landing == null ? new Status(MPI.UNDEFINED, sendTag) : landing.apply(found);
  }

  /** Verbena's wait has thrown, and may have reported any of them. */
  private static MPIException fail(
      String call, MpiException failure, @Nullable Request... requests) {
    for (Request request : requests == null ? new Request[0] : requests) {
      try {
        if (request != null && request.active != null && !request.active.isActive()) {
          request.report();
        }
      } catch (MpiException e) {
        // The one that failed does so again.
        if (!String.valueOf(e.getMessage()).equals(failure.getMessage())) {
          failure.addSuppressed(e);
        }
      }
    }
    return Errors.of(call, failure);
  }

  final Status await() {
    if (active != null) {
      active.await();
    }
    return report();
  }

  public Status Wait() throws MPIException {
    try {
      return await();
    } catch (MpiException e) {
      throw fail("Wait", e, this);
    }
  }

  /** Null if it is not complete. */
  public @Nullable Status Test() throws MPIException {
    try {
      return active == null || active.test() ? report() : null;
    } catch (MpiException e) {
      throw fail("Test", e, this);
    }
  }

  public boolean Is_null() throws MPIException {
    return active == null;
  }

  public void Cancel() throws MPIException {
    io.verbena.Request current = active;
    try {
      if (current != null) {
        mayBeCancelled = true;
        current.cancel();
      }
    } catch (MpiException e) {
      throw Errors.of("Cancel", e);
    }
  }

  /** The call of mpiJava 1.2: the request becomes null, and what it has begun goes on. */
  public void Free() throws MPIException {
    io.verbena.Request current = active;
    Function<io.verbena.Status, Status> lastStep = landing;
    active = null;
    if (current != null && lastStep != null) {
      var _ = current.toFuture().thenApply(lastStep);
    }
  }

  /** Programs call this to free it. It is empty, so the collector ignores it. */
  @Override
  @SuppressWarnings({"deprecation", "removal", "Finalize"})
  public void finalize() throws MPIException {}

  private static io.verbena.@Nullable Request[] unwrap(@Nullable Request[] requests) {
    var unwrapped = new io.verbena.@Nullable Request[Errors.required(requests, "requests").length];
    for (int index = 0; index < unwrapped.length; index++) {
      Request request = requests[index];
      unwrapped[index] = request == null ? null : request.active;
    }
    return unwrapped;
  }

  private static Status[] reportAll(@Nullable Request[] requests) {
    Status[] statuses = new Status[requests.length];
    io.verbena.Status spare = new io.verbena.Status();
    for (int index = 0; index < statuses.length; index++) {
      Request request = requests[index];
      statuses[index] = request == null ? Status.empty() : request.report(spare);
    }
    return statuses;
  }

  private static Status reportOne(@Nullable Request[] requests, int index) {
    Status status = requireNonNull(requests[index]).report();
    status.index = index;
    return status;
  }

  private static Status[] reportSome(@Nullable Request[] requests, int[] indices) {
    Status[] statuses = new Status[indices.length];
    for (int found = 0; found < indices.length; found++) {
      statuses[found] = reportOne(requests, indices[found]);
    }
    return statuses;
  }

  public static Status[] Waitall(@Nullable Request[] requests) throws MPIException {
    try {
      io.verbena.Request.waitAll(unwrap(requests));
      return reportAll(requests);
    } catch (MpiException e) {
      throw fail("Waitall", e, requests);
    }
  }

  /** Null unless all are complete. */
  public static Status @Nullable [] Testall(@Nullable Request[] requests) throws MPIException {
    try {
      return io.verbena.Request.testAll(unwrap(requests)) ? reportAll(requests) : null;
    } catch (MpiException e) {
      throw fail("Testall", e, requests);
    }
  }

  /** The status's index is {@link MPI#UNDEFINED} if none is active. */
  public static Status Waitany(@Nullable Request[] requests) throws MPIException {
    try {
      int index = io.verbena.Request.waitAny(unwrap(requests));
      return index < 0 ? Status.empty() : reportOne(requests, index);
    } catch (MpiException e) {
      throw fail("Waitany", e, requests);
    }
  }

  /** Null if none is complete, or none is active. */
  public static @Nullable Status Testany(@Nullable Request[] requests) throws MPIException {
    try {
      int index = io.verbena.Request.testAny(unwrap(requests));
      return index < 0 ? null : reportOne(requests, index);
    } catch (MpiException e) {
      throw fail("Testany", e, requests);
    }
  }

  /** Empty if none is active. */
  public static Status[] Waitsome(@Nullable Request[] requests) throws MPIException {
    try {
      return reportSome(requests, io.verbena.Request.waitSome(unwrap(requests)));
    } catch (MpiException e) {
      throw fail("Waitsome", e, requests);
    }
  }

  public static Status[] Testsome(@Nullable Request[] requests) throws MPIException {
    try {
      return reportSome(requests, io.verbena.Request.testSome(unwrap(requests)));
    } catch (MpiException e) {
      throw fail("Testsome", e, requests);
    }
  }
}
