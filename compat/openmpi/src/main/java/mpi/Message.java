package mpi;

import io.verbena.Communicator;
import io.verbena.MpiException;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * A message that a matched probe has claimed. One thread at a time may use it. A blocking call owns
 * its buffer until it returns, and any other until its request completes.
 */
public final class Message {
  private io.verbena.@Nullable Message claimed;
  private Errors errors = Errors.unowned();

  /** A null one. */
  public Message() {}

  public boolean isNull() {
    return claimed == null;
  }

  public boolean isNoProc() {
    return claimed != null && claimed.status().source() == MPI.PROC_NULL;
  }

  public Status mProbe(int source, int tag, Comm comm) throws MPIException {
    try {
      Communicator on = probing(comm);
      claimed = on.matchedProbe(source, tag);
      return new Status(claimed.status());
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  /** Null if no message matches. */
  public @Nullable Status imProbe(int source, int tag, Comm comm) throws MPIException {
    try {
      Communicator on = probing(comm);
      claimed = on.tryMatchedProbe(source, tag);
      return claimed == null ? null : new Status(claimed.status());
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  private Communicator probing(@Nullable Comm comm) {
    errors = Comm.errorsOf(comm);
    return Comm.of(comm);
  }

  public Status mRecv(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return imRecv(buf, count, type).waitStatus();
  }

  public Request imRecv(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return imRecv((Object) buf, count, type);
  }

  public Request imRecv(@Nullable Object buf, int count, Datatype type) throws MPIException {
    try {
      if (claimed == null) {
        throw new Refusal(MPI.ERR_REQUEST, "no message is claimed");
      }
      Request request =
          new Request(
              claimed.receiveAsync(Buffers.message(buf, count, type, claimed.status().source())),
              errors);
      claimed = null;
      return request;
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }
}
