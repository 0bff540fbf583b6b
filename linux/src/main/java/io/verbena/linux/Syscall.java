package io.verbena.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemoryLayout.PathElement;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * The system calls that Verbena makes, with their numbers on x86-64 and on AArch64. All go through
 * libc's {@code syscall}, because each further downcall shape costs start-up time. Any thread may
 * call, once {@link Linux#isAvailable} has said so.
 */
enum Syscall {
  READ(0, 63),
  WRITE(1, 64),
  CLOSE(3, 57),
  RT_SIGACTION(13, 134),
  IOCTL(16, 29),
  SENDTO(44, 206),
  RECVFROM(45, 207),
  SETSOCKOPT(54, 208),
  GETSOCKOPT(55, 209),
  MMAP(9, 222),
  MUNMAP(11, 215),
  FTRUNCATE(77, 46),
  PRCTL(157, 167),
  GETTID(186, 178),
  FUTEX(202, 98),
  SCHED_SETAFFINITY(203, 122),
  SCHED_GETAFFINITY(204, 123),
  CLOCK_GETTIME(228, 113),
  OPENAT(257, 56),
  FALLOCATE(285, 47),
  GETCPU(309, 168),
  PROCESS_VM_READV(310, 270),
  PROCESS_VM_WRITEV(311, 271),
  MEMFD_CREATE(319, 279),
  MEMBARRIER(324, 283);

  private static final long ERRNO =
      Linker.Option.captureStateLayout().byteOffset(PathElement.groupElement("errno"));

  private static final ThreadLocal<MemorySegment> CALL_STATE = new ThreadLocal<>();

  private static final MethodHandle SYSCALL =
      link(JAVA_LONG, Linker.Option.captureCallState("errno"));

  final long number;

  Syscall(int x86, int arm) {
    number = Linux.IS_X86 ? x86 : arm;
  }

  /**
   * Not linked as variadic, which takes each rank 15 ms more to start. On Linux both processors
   * pass whole numbers to such a function as to any other.
   *
   * @param second the layout of a call's second argument
   */
  @SuppressWarnings("restricted")
  static MethodHandle link(MemoryLayout second, Linker.Option option) {
    return Linker.nativeLinker()
        .downcallHandle(
            Linker.nativeLinker().defaultLookup().findOrThrow("syscall"),
            FunctionDescriptor.of(
                JAVA_LONG, JAVA_LONG, JAVA_LONG, second, JAVA_LONG, JAVA_LONG, JAVA_LONG,
                JAVA_LONG),
            option);
  }

  /** Gives the result, or the negated errno. */
  long call(long a, long b, long c, long d, long e, long f) {
    MemorySegment state = CALL_STATE.get();
    if (state == null) {
      state = Arena.ofAuto().allocate(Linker.Option.captureStateLayout());
      CALL_STATE.set(state);
    }
    try {
      long result = (long) SYSCALL.invokeExact(state, number, a, b, c, d, e, f);
      return result == -1 ? -state.get(JAVA_INT, ERRNO) : result;
    } catch (Throwable impossible) {
      throw new LinkageError(name(), impossible);
    }
  }

  long call(long a, long b, long c) {
    return call(a, b, c, 0, 0, 0);
  }

  /** Passes a result of this call through, or throws if it is an error. */
  long check(long result, String subject) {
    if (result < 0) {
      String message = this + " of " + subject + " failed: " + Linux.describeError(result);
      throw new UncheckedIOException(message, new IOException(message));
    }
    return result;
  }
}
