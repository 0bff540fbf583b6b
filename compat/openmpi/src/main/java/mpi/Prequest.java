package mpi;

import io.verbena.MpiException;
import io.verbena.PersistentRequest;
import org.jspecify.annotations.Nullable;

/**
 * A request that can be started many times. One thread at a time may use it. It owns its buffers
 * from each start until it is found complete.
 */
public final class Prequest extends Request {
  private @Nullable PersistentRequest persistent;

  Prequest(PersistentRequest persistent, Errors errors) {
    super(null, errors);
    this.persistent = persistent;
  }

  public void start() throws MPIException {
    try {
      PersistentRequest request = persistent;
      if (request == null) {
        throw Refusal.ofNull(MPI.ERR_REQUEST, "request");
      }
      request.start();
      active = request;
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public static void startAll(Prequest[] requests) throws MPIException {
    for (Prequest request : requests) {
      request.start();
    }
  }

  @Override
  public boolean isNull() {
    return persistent == null;
  }

  @Override
  public void free() throws MPIException {
    if (persistent != null) {
      persistent.close();
    }
    persistent = null;
    super.free();
  }
}
