package io.verbena.linux;

import static java.lang.foreign.ValueLayout.ADDRESS;

import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Objects;

/**
 * A system call that the kernel makes straight on a Java array. No collection starts while it runs,
 * so it must not block. Any thread may call. It is linked on first use.
 */
final class ArrayCall {
  /** Capturing errno would allocate, until the JIT had got to it. */
  private static final MethodHandle CALL = Syscall.link(ADDRESS, Linker.Option.critical(true));

  private ArrayCall() {}

  /** Gives the result, or -1 for any error. */
  static long transfer(Syscall call, long file, MemorySegment data, long bytes, long flags) {
    Objects.checkFromIndexSize(0, bytes, data.byteSize());
    try {
      return (long) CALL.invokeExact(call.number, file, data, bytes, flags, 0L, 0L);
    } catch (Throwable impossible) {
      throw new LinkageError(call.name(), impossible);
    }
  }
}
