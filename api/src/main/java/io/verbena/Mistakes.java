package io.verbena;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Words the refusals of this package's values, which belong to no job and so name no rank. */
final class Mistakes {
  private static final Pattern HERE = Pattern.compile("io\\.verbena\\.[^.]+");

  /** These put their own call and their caller's line in front of a cause. */
  private static final Pattern LIBRARY = Pattern.compile("io\\.verbena\\..+|(mpi|mpjbuf)\\.[^.]+");

  private Mistakes() {}

  static MpiException of(ErrorKind kind, String cause) {
    return of(kind, cause, null);
  }

  static MpiException of(ErrorKind kind, String cause, @Nullable Throwable origin) {
    return new MpiException(kind, programsCall() + cause, origin);
  }

  /** Such as "Span.of() at Solver.java:88: ", or nothing if the library has called. */
  private static String programsCall() {
    String call = "";
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      String type = frame.getClassName();
      if (HERE.matcher(type).matches()) {
        String name = type.substring(type.lastIndexOf('.') + 1);
        String method = frame.getMethodName();
        call = method.equals("<init>") ? "new " + name : name + "." + method;
      } else if (!type.startsWith("java.")) {
        return LIBRARY.matcher(type).matches() || frame.getLineNumber() < 0
            ? ""
            : call + "() at " + frame.getFileName() + ":" + frame.getLineNumber() + ": ";
      }
    }
    return "";
  }
}
