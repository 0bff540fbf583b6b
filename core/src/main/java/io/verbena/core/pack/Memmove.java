package io.verbena.core.pack;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/**
 * The C library's copy. It holds off collections while it runs, and a fault in it ends the process.
 * Any thread may call. Its first use takes tens of milliseconds.
 */
final class Memmove {
  private static final MethodHandle BETWEEN_ADDRESSES = link(JAVA_LONG, JAVA_LONG);
  private static final MethodHandle FROM_ARRAY = link(JAVA_LONG, ADDRESS);
  private static final MethodHandle TO_ARRAY = link(ADDRESS, JAVA_LONG);

  private Memmove() {}

  @SuppressWarnings("restricted")
  private static MethodHandle link(MemoryLayout to, MemoryLayout from) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(
        linker.defaultLookup().findOrThrow("memmove"),
        FunctionDescriptor.ofVoid(to, from, JAVA_LONG),
        Linker.Option.critical(!to.equals(from)));
  }

  /** Copies between the start of an array's segment, or else {@code own}, and {@code other}. */
  static void copy(boolean packs, @Nullable MemorySegment array, long own, long other, long bytes) {
    try {
      if (array == null) {
        BETWEEN_ADDRESSES.invokeExact(packs ? other : own, packs ? own : other, bytes);
      } else if (packs) {
        FROM_ARRAY.invokeExact(other, array, bytes);
      } else {
        TO_ARRAY.invokeExact(array, other, bytes);
      }
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable impossible) {
      throw new LinkageError("memmove", impossible);
    }
  }
}
