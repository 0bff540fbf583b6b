package io.verbena;

import org.jspecify.annotations.Nullable;

/**
 * A failed call. The message names the values at odds and, for a call on a job, the rank, the call
 * and the program's source line. Unless it is revoked or a peer was lost, the communicator stays
 * usable. Any thread may use it.
 */
public class MpiException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final ErrorKind kind;

  public MpiException(ErrorKind kind, String message) {
    this(kind, message, null);
  }

  public MpiException(ErrorKind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  public final ErrorKind kind() {
    return kind;
  }
}
