package io.verbena.core;

import io.verbena.ErrorKind;
import io.verbena.MpiException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A cause of failure. It becomes an exception on the thread whose call reports it. */
record Fault(ErrorKind kind, String cause, @Nullable Throwable origin) {
  private static final Set<String> LIBRARY_PACKAGES =
      Set.of("io.verbena", "io.verbena.core", "io.verbena.memreg");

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

  MpiException inCall(int rank, String call) {
    return new MpiException(kind, "rank " + rank + ": " + call + callSite() + ": " + cause, origin);
  }

  private static String callSite() {
    return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
        .walk(frames -> frames.filter(Fault::isInProgram).findFirst())
        .map(frame -> " at " + frame.getFileName() + ":" + frame.getLineNumber())
        .orElse("");
  }

  static boolean isInProgram(StackWalker.StackFrame frame) {
    Class<?> type = frame.getDeclaringClass();
    return type.getClassLoader() != null && !LIBRARY_PACKAGES.contains(type.getPackageName());
  }
}
