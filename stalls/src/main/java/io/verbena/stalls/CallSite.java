package io.verbena.stalls;

import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a thread last left the program's own code. Immutable, so any thread may call.
 *
 * @param caller the program's innermost frame, if it has one
 * @param callee the frame that it called, or else the outermost of the library's
 */
public record CallSite(@Nullable StackTraceElement caller, @Nullable StackTraceElement callee) {
  /** The dialects count, but not the benchmarks and examples, nor what others put below "mpi". */
  private static final Pattern LIBRARY_CLASS =
      Pattern.compile(
          "(mpi|mpjbuf|io\\.verbena(\\.(core|core\\.pack|file|memreg|objects|spi|stalls|provider"
              + "|launcher(\\.[a-z]+)?|linux|shm|tcp|ucx|verbs|collectives|layer|profile"
              + "|compat\\.mpj))?)\\.[^.]+");

  /** From a stack, innermost frame first. */
  public static CallSite of(List<StackTraceElement> frames) {
    StackTraceElement outermost = null;
    for (int index = 0; index < frames.size(); index++) {
      StackTraceElement frame = frames.get(index);
      if (isInProgram(frame)) {
        return new CallSite(frame, calleeAmong(frames.subList(0, index)));
      }
      outermost = isInLibrary(frame) ? frame : outermost;
    }
    return new CallSite(null, outermost);
  }

  /** In a profiled job, a proxy stands before what the program means to call. */
  private static @Nullable StackTraceElement calleeAmong(List<StackTraceElement> inner) {
    if (!inner.isEmpty() && inner.getLast().getClassName().startsWith("jdk.proxy")) {
      for (StackTraceElement frame : inner.reversed()) {
        if (isInLibrary(frame) && !frame.getClassName().startsWith("io.verbena.profile.")) {
          return frame;
        }
      }
    }
    return inner.isEmpty() ? null : inner.getLast();
  }

  public static boolean isInProgram(StackTraceElement frame) {
    String module = String.valueOf(frame.getModuleName());
    return !module.startsWith("java.")
        && !module.startsWith("jdk.")
        && !frame.getClassName().contains("$$Lambda")
        && !isInLibrary(frame);
  }

  private static boolean isInLibrary(StackTraceElement frame) {
    return LIBRARY_CLASS.matcher(frame.getClassName()).matches();
  }

  boolean entersLibrary() {
    return callee != null && isInLibrary(callee);
  }

  /** Whether the class of what was called has a name that starts so. */
  public boolean enters(String prefix) {
    return callee != null && callee.getClassName().startsWith(prefix);
  }

  /** The name of what was called, or nothing. */
  public String method() {
    return callee == null ? "" : callee.getMethodName();
  }

  /** Such as " at Solver.java:88", or nothing. */
  public String place() {
    if (caller == null) {
      return "";
    }
    return caller.getFileName() != null && caller.getLineNumber() >= 0
        ? " at " + caller.getFileName() + ":" + caller.getLineNumber()
        : " in " + caller.getClassName() + "." + caller.getMethodName();
  }

  /** Such as "join() at Solver.java:88". */
  @Override
  public String toString() {
    return callee == null ? place().strip() : method() + "()" + place();
  }
}
