package io.verbena.testing;

import io.verbena.ErrorKind;
import io.verbena.MpiException;
import java.util.Objects;
import java.util.stream.Stream;
import org.opentest4j.AssertionFailedError;

/** What one rank has thrown. */
record RankFailure(int rank, int size, Throwable thrown) {
  /** Causes may form a ring. */
  private static final int MOST_CAUSES = 100;

  /** Names the rank of an exception whose message cannot be changed. */
  private static final class OnRank extends Exception {
    private static final long serialVersionUID = 1;

    OnRank(String rank) {
      super("thrown on " + rank, null, false, false);
    }
  }

  /**
   * Whether another rank's failure or death may be behind it. A dialect's exception does not tell.
   */
  boolean mayBeConsequence() {
    return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
        .limit(MOST_CAUSES)
        .anyMatch(
            cause ->
                cause instanceof MpiException known
                    ? known.kind() == ErrorKind.PEER_LOST || known.kind() == ErrorKind.MISMATCH
                    : cause.getClass().getName().equals("mpi.MPIException"));
  }

  /** The exception to throw, with the rank named. An error is thrown from here. */
  Exception raise() {
    return switch (named()) {
      case Error error -> throw error;
      case Exception exception -> exception;
      case Throwable other -> new IllegalStateException(other);
    };
  }

  private Throwable named() {
    String who = "rank " + rank + " of " + size;
    String message = thrown.getMessage() == null ? who : who + ": " + thrown.getMessage();
    Throwable copy;
    if (thrown.getClass() == AssertionError.class) {
      copy = new AssertionError(message, thrown.getCause());
    } else if (thrown.getClass() == AssertionFailedError.class) {
      copy = reworded((AssertionFailedError) thrown, message);
    } else {
      thrown.addSuppressed(new OnRank(who));
      return thrown;
    }
    copy.setStackTrace(thrown.getStackTrace());
    for (Throwable suppressed : thrown.getSuppressed()) {
      copy.addSuppressed(suppressed);
    }
    return copy;
  }

  private static AssertionFailedError reworded(AssertionFailedError error, String message) {
    return error.isExpectedDefined() && error.isActualDefined()
        ? new AssertionFailedError(
            message, error.getExpected(), error.getActual(), error.getCause())
        : new AssertionFailedError(message, error.getCause());
  }
}
