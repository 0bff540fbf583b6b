package io.verbena.core;

import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.stalls.CallSite;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A cause of failure. It becomes an exception on the thread whose call reports it. */
record Fault(ErrorKind kind, String cause, @Nullable Throwable origin) {
  Fault(ErrorKind kind, String cause) {
    this(kind, cause, null);
  }

  /** From code that knows of no job. */
  static Fault of(MpiException plain) {
    return new Fault(plain.kind(), String.valueOf(plain.getMessage()), plain.getCause());
  }

  static Fault ofFunction(Throwable thrown) {
    return new Fault(ErrorKind.OP, "the program's function has thrown " + thrown, thrown);
  }

  /**
   * Whether another rank's exception may be behind it: that makes the rank close a window or a file
   * while this one uses it. Such a failure waits a little, so that the cause is named first.
   */
  static boolean mayBeConsequence(Throwable failure) {
    return failure instanceof MpiException known && known.kind() == ErrorKind.MISMATCH;
  }

  MpiException inCall(int rank, String call) {
    return new MpiException(kind, "rank " + rank + ": " + call + callSite() + ": " + cause, origin);
  }

  private static String callSite() {
    return CallSite.of(List.of(new Throwable().getStackTrace())).place();
  }
}
