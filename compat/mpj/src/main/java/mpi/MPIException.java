package mpi;

import mpjdev.MPJDevException;

/**
 * A failed call. Its cause is an {@link io.verbena.MpiException}, which tells the kind. Any thread
 * may use it.
 */
public class MPIException extends MPJDevException {
  private static final long serialVersionUID = 1;

  public MPIException() {}

  public MPIException(String message) {
    super(message);
  }

  public MPIException(Throwable cause) {
    super(cause);
  }
}
