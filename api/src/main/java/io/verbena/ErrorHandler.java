package io.verbena;

/**
 * Told of each failed call on a communicator, a window or one of their requests, on the thread that
 * made the call. It may communicate. If it returns, the call throws the exception.
 */
@FunctionalInterface
public interface ErrorHandler {
  /** The default: it does nothing, so the call throws. */
  ErrorHandler THROW = (_, _) -> {};

  /** Prints the failure and ends the job, even if the program would have caught it. */
  ErrorHandler ABORT =
      (communicator, failure) -> {
        System.err.println(failure.getMessage());
        communicator.abort(1);
      };

  /** Hears of a failure. To keep the call from throwing it, throw another or end the job. */
  void onError(Communicator communicator, MpiException failure);
}
