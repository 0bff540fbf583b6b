package io.verbena.verbs;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.linux.Linux;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout.PathElement;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Calls the functions of libibverbs and libc that no message waits for. All share one downcall
 * shape, since each further one costs start-up time: arguments travel in 64-bit registers, and a
 * result of type {@code int} must be cast. One thread at a time may use an instance.
 */
@SuppressWarnings("EnumOrdinal") // It only indexes a table of this class.
final class Native {
  static final String LIBRARY = "libibverbs.so.1";

  /** Each is its C name. */
  enum Function {
    _IBV_QUERY_GID_EX,
    IBV_ACK_ASYNC_EVENT,
    IBV_ACK_CQ_EVENTS,
    IBV_ALLOC_PD,
    IBV_CLOSE_DEVICE,
    IBV_CREATE_AH,
    IBV_CREATE_COMP_CHANNEL,
    IBV_CREATE_CQ,
    IBV_CREATE_QP,
    IBV_CREATE_SRQ,
    IBV_DEALLOC_PD,
    IBV_DEREG_MR,
    IBV_DESTROY_AH,
    IBV_DESTROY_COMP_CHANNEL,
    IBV_DESTROY_CQ,
    IBV_DESTROY_QP,
    IBV_DESTROY_SRQ,
    IBV_FORK_INIT,
    IBV_FREE_DEVICE_LIST,
    IBV_GET_ASYNC_EVENT,
    IBV_GET_CQ_EVENT,
    IBV_GET_DEVICE_LIST,
    IBV_GET_DEVICE_NAME,
    IBV_MODIFY_QP,
    IBV_OPEN_DEVICE,
    IBV_QUERY_DEVICE,
    IBV_QUERY_PORT,
    IBV_REG_MR,
    CLOSE,
    EVENTFD,
    EVENTFD_READ,
    EVENTFD_WRITE,
    POLL;

    String symbol() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Linked only once the library is found. */
  private static final class Downcall {
    static final long ERRNO =
        Linker.Option.captureStateLayout().byteOffset(PathElement.groupElement("errno"));

    @SuppressWarnings("restricted")
    static final MethodHandle ANY =
        Linker.nativeLinker()
            .downcallHandle(
                FunctionDescriptor.of(
                    JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                Linker.Option.captureCallState("errno"));
  }

  private final MemorySegment[] functions;
  private final MemorySegment state = Arena.ofAuto().allocate(Linker.Option.captureStateLayout());

  private Native(MemorySegment[] functions) {
    this.functions = functions;
  }

  static Native load(String library) throws IOException {
    SymbolLookup symbols = Linux.isAvailable() ? lookUp(library) : null;
    if (symbols == null) {
      throw new IOException(
          library
              + " cannot be loaded: it needs Linux and rdma-core"
              + " (on Debian, libibverbs1 and ibverbs-providers)");
    }
    MemorySegment[] functions = new MemorySegment[Function.values().length];
    for (Function function : Function.values()) {
      MemorySegment found = symbols.find(function.symbol()).orElse(null);
      if (found == null) {
        throw new IOException(
            library + " lacks " + function.symbol() + ": install rdma-core 32 or newer");
      }
      functions[function.ordinal()] = found;
    }
    return new Native(functions);
  }

  /** The lookup also finds what the library itself links to, which is libc. */
  @SuppressWarnings("restricted")
  private static @Nullable SymbolLookup lookUp(String library) {
    try {
      return SymbolLookup.libraryLookup(library, Arena.global());
    } catch (IllegalArgumentException notFound) {
      return null;
    }
  }

  Native forAnotherThread() {
    return new Native(functions);
  }

  long call(Function function, long a) {
    return call(function, a, 0, 0, 0, 0, 0);
  }

  long call(Function function, long a, long b, long c) {
    return call(function, a, b, c, 0, 0, 0);
  }

  long call(Function function, long a, long b, long c, long d, long e, long f) {
    try {
      return (long)
          Downcall.ANY.invokeExact(functions[function.ordinal()], state, a, b, c, d, e, f);
    } catch (Throwable impossible) {
      throw new LinkageError(function.symbol(), impossible);
    }
  }

  /** Calls a function that gives a pointer, or null with errno. */
  long create(Function function, long a, long b, long c, long d) throws IOException {
    long created = call(function, a, b, c, d, 0, 0);
    if (created == 0) {
      throw failure(function);
    }
    return created;
  }

  /** Calls a function that gives zero, or an errno. */
  void require(Function function, long a, long b, long c) throws IOException {
    int error = (int) call(function, a, b, c);
    if (error != 0) {
      throw new IOException(Causes.ofCall(function.symbol(), error));
    }
  }

  /** Why the last call failed. */
  IOException failure(Function function) {
    return new IOException(Causes.ofCall(function.symbol(), state.get(JAVA_INT, Downcall.ERRNO)));
  }
}
