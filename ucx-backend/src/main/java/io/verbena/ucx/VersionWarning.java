package io.verbena.ucx;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.function.Supplier;

/**
 * Hides the warning of a UCX that is older than the one jucx was built for. Nothing newer than 1.13
 * is used here. Any thread may call.
 */
final class VersionWarning {
  private static final long STOP = 0;
  private static final long CONTINUE = 1;
  private static final long FILTER = stub();

  private VersionWarning() {}

  /** The filter must not stay, or UCX could call it while the JVM exits. */
  static synchronized <T> T hiddenDuring(Supplier<T> start) {
    Native.call(Library.function("ucs_log_push_handler"), FILTER);
    try {
      return start.get();
    } finally {
      Native.call(Library.function("ucs_log_pop_handler"), 0);
    }
  }

  @SuppressWarnings("restricted")
  private static long stub() {
    FunctionDescriptor shape = Native.shape(3);
    try {
      MethodHandle filter =
          MethodHandles.lookup().findStatic(VersionWarning.class, "filter", shape.toMethodType());
      return Linker.nativeLinker().upcallStub(filter, shape, Arena.global()).address();
    } catch (ReflectiveOperationException impossible) {
      throw new LinkageError("filter", impossible);
    }
  }

  /** The first arguments of a {@code ucs_log_func_t}. */
  @SuppressWarnings("unused")
  private static long filter(long file, long line, long function) {
    return Native.string(function).equals("ucp_version_check") ? STOP : CONTINUE;
  }
}
