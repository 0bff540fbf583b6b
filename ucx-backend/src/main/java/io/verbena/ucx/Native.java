package io.verbena.ucx;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.spi.Memory;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/**
 * Calls to C in which every argument and the result are a machine word, because each further shape
 * costs start-up time. The caller narrows the result to its real type. Any thread may call.
 */
@SuppressWarnings("restricted")
final class Native {
  private static final int MOST_ARGUMENTS = 4;
  private static final MethodHandle ANY =
      Linker.nativeLinker().downcallHandle(shape(MOST_ARGUMENTS));

  private Native() {}

  static FunctionDescriptor shape(int arguments) {
    MemoryLayout[] words = new MemoryLayout[arguments];
    Arrays.fill(words, JAVA_LONG);
    return FunctionDescriptor.of(JAVA_LONG, words);
  }

  static MethodHandle bind(MemorySegment function, int arguments) {
    return Linker.nativeLinker().downcallHandle(function, shape(arguments));
  }

  static MemorySegment libc(String name) {
    return Linker.nativeLinker().defaultLookup().findOrThrow(name);
  }

  /** Calls a function of up to four arguments. One that has fewer ignores the rest. */
  static long call(MemorySegment function, long a, long b, long c, long d) {
    try {
      return (long) ANY.invokeExact(function, a, b, c, d);
    } catch (Throwable failure) {
      throw unchecked(failure);
    }
  }

  static long call(MemorySegment function, long a) {
    return call(function, a, 0, 0, 0);
  }

  static String string(long address) {
    return Memory.ALL.getString(address);
  }

  /** For what a method handle declares. A downcall throws only what the JVM itself may. */
  static Error unchecked(Throwable failure) {
    return failure instanceof Error error ? error : new LinkageError("a call to UCX", failure);
  }
}
