package mpi;

import org.jspecify.annotations.Nullable;

/** A failed call under {@link MPI#ERRORS_RETURN}. Any thread may use it. */
public final class MPIException extends Exception {
  private static final long serialVersionUID = 1;

  private final int errorClass;

  public MPIException(String message) {
    this(MPI.ERR_OTHER, message, null);
  }

  public MPIException(Throwable cause) {
    this(MPI.ERR_OTHER, String.valueOf(cause), cause);
  }

  MPIException(int errorClass, @Nullable String message, @Nullable Throwable cause) {
    super(message, cause);
    this.errorClass = errorClass;
  }

  /** The same as the class: the message has the details. */
  public int getErrorCode() {
    return errorClass;
  }

  public int getErrorClass() {
    return errorClass;
  }
}
