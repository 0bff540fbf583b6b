package io.verbena.core;

import io.verbena.Communicator;
import io.verbena.MpiException;
import org.jspecify.annotations.Nullable;

/** A failure on a communicator whose error handler is yet to hear of it. */
final class HandledException extends MpiException {
  private static final long serialVersionUID = 1;

  private transient @Nullable Communicator communicator;

  HandledException(MpiException plain, Communicator communicator) {
    super(plain.kind(), String.valueOf(plain.getMessage()), plain.getCause());
    this.communicator = communicator;
  }

  /** Runs the handler, once, and gives this to be thrown. The lock is not held. */
  MpiException handled() {
    Communicator owner = communicator;
    communicator = null;
    if (owner != null) {
      owner.errorHandler().onError(owner, this);
    }
    return this;
  }

  /** The same for a caller that holds the lock. */
  MpiException handledOutside(EngineLock lock) {
    lock.exit();
    try {
      return handled();
    } finally {
      lock.enter();
    }
  }
}
