package io.verbena.linux;

import static java.lang.foreign.MemorySegment.ofArray;
import static java.lang.foreign.ValueLayout.ADDRESS;

import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * A system call that the kernel makes straight on a Java array. No collection starts while it runs,
 * so it must not block. Any thread may call. It is linked on first use.
 */
final class ArrayCall {
  private static final MethodHandle CALL =
      Syscall.link(ADDRESS, Syscall.CAPTURE_ERRNO, Linker.Option.critical(true));

  private ArrayCall() {}

  /**
   * Gives the result, or the negated errno.
   *
   * @param array of a primitive type other than boolean
   * @param at the offset in bytes
   */
  static long transfer(Syscall call, long file, Object array, long at, long bytes, long flags) {
    MemorySegment state = Syscall.state();
    long number = call.number;
    // The JIT does away with a segment only where it sees the call, and knows the segment's class.
    try {
      long result;
      if (array instanceof double[] typed) {
        MemorySegment part = ofArray(typed).asSlice(at, bytes);
        result = (long) CALL.invokeExact(state, number, file, part, bytes, flags, 0L, 0L);
      } else if (array instanceof byte[] typed) {
        MemorySegment part = ofArray(typed).asSlice(at, bytes);
        result = (long) CALL.invokeExact(state, number, file, part, bytes, flags, 0L, 0L);
      } else if (array instanceof int[] typed) {
        MemorySegment part = ofArray(typed).asSlice(at, bytes);
        result = (long) CALL.invokeExact(state, number, file, part, bytes, flags, 0L, 0L);
      } else if (array instanceof long[] typed) {
        MemorySegment part = ofArray(typed).asSlice(at, bytes);
        result = (long) CALL.invokeExact(state, number, file, part, bytes, flags, 0L, 0L);
      } else if (array instanceof float[] typed) {
        MemorySegment part = ofArray(typed).asSlice(at, bytes);
        result = (long) CALL.invokeExact(state, number, file, part, bytes, flags, 0L, 0L);
      } else if (array instanceof char[] typed) {
        MemorySegment part = ofArray(typed).asSlice(at, bytes);
        result = (long) CALL.invokeExact(state, number, file, part, bytes, flags, 0L, 0L);
      } else {
        MemorySegment part = ofArray((short[]) array).asSlice(at, bytes);
        result = (long) CALL.invokeExact(state, number, file, part, bytes, flags, 0L, 0L);
      }
      return Syscall.outcome(result, state);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable impossible) {
      throw new LinkageError(call.name(), impossible);
    }
  }
}
