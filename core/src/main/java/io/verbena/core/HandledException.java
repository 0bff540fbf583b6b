package io.verbena.core;

import io.verbena.Communicator;
import io.verbena.ErrorHandler;
import io.verbena.MpiException;
import org.jspecify.annotations.Nullable;

/** A failure on a communicator or window whose error handler is yet to hear of it. */
final class HandledException extends MpiException {
  private static final long serialVersionUID = 1;

  private transient @Nullable Runnable handling;

  private HandledException(MpiException plain, Communicator communicator, ErrorHandler handler) {
    super(plain.kind(), String.valueOf(plain.getMessage()), plain.getCause());
    handling = () -> handler.onError(communicator, this);
  }

  /** The plain exception, if the handler would do nothing. */
  static MpiException of(MpiException plain, Communicator communicator, ErrorHandler handler) {
    return handler.equals(ErrorHandler.THROW)
        ? plain
        : new HandledException(plain, communicator, handler);
  }

  /** As {@link #handled}, for any exception. */
  static MpiException handle(MpiException failure) {
    return failure instanceof HandledException unheard ? unheard.handled() : failure;
  }

  /** Runs the handler, once, and gives this to be thrown. The lock is not held. */
  MpiException handled() {
    Runnable due = handling;
    handling = null;
    if (due != null) {
      due.run();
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
