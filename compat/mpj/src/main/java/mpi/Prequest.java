package mpi;

import io.verbena.ErrorKind;
import io.verbena.MpiException;
import java.util.function.Supplier;

/**
 * A send or a receive that can be started many times. One thread at a time may use it. It owns its
 * array from each start until it is reported complete.
 */
public class Prequest extends Request {
  private final Supplier<Request> starter;
  private boolean hasStarted;

  Prequest(Supplier<Request> starter) {
    this.starter = starter;
  }

  public void Start() throws MPIException {
    if (!super.Is_null()) {
      throw Errors.of(
          "Start",
          new MpiException(
              ErrorKind.REQUEST, "the request is still active: wait for it before a restart"));
    }
    takeOver(starter.get());
    hasStarted = true;
  }

  public static void Startall(Prequest[] requests) throws MPIException {
    for (Prequest request : requests) {
      request.Start();
    }
  }

  /** Whether its last run has been reported. */
  @Override
  public boolean Is_null() throws MPIException {
    return hasStarted && super.Is_null();
  }
}
