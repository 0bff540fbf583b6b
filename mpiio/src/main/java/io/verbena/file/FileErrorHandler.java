package io.verbena.file;

import io.verbena.MpiException;

/**
 * Told of each failed call on an open file, on the thread that made it; and of a failed nonblocking
 * access, on the library's thread, before its request completes. If it returns, the call throws.
 */
@FunctionalInterface
public interface FileErrorHandler {
  /** The default: it does nothing, so the call throws. */
  FileErrorHandler THROW = (_, _) -> {};

  /** Prints the failure and ends the job, even if the program would have caught it. */
  FileErrorHandler ABORT = (file, failure) -> file.abort(failure);

  void onError(ParallelFile file, MpiException failure);
}
