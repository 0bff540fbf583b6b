package io.verbena.ucx;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * The calls of {@code ucp.h} that go through FFM, on jucx's handles. jucx allocates for each
 * transfer, and goes on with a wild pointer if a registration is refused.
 *
 * <p>A call that starts an operation gives {@link #OK} if that is complete, a negative status, or
 * else a request.
 */
final class Ucp {
  static final int OK = 0;
  static final int IN_PROGRESS = 1;

  static final MemorySegment PRINT_CONTEXT = Library.function("ucp_context_print_info");
  static final MemorySegment SET_HANDLER = Library.function("ucp_worker_set_am_recv_handler");
  static final MemorySegment ARM = Library.function("ucp_worker_arm");
  static final MemorySegment CREATE_ENDPOINT = Library.function("ucp_ep_create");
  static final MemorySegment CLOSE_ENDPOINT = Library.function("ucp_ep_close_nbx");
  static final MemorySegment MAP = Library.function("ucp_mem_map");
  static final MemorySegment UNMAP = Library.function("ucp_mem_unmap");
  static final MemorySegment PACK_KEY = Library.function("ucp_rkey_pack");
  static final MemorySegment RELEASE_PACKED_KEY = Library.function("ucp_rkey_buffer_release");
  static final MemorySegment UNPACK_KEY = Library.function("ucp_ep_rkey_unpack");
  static final MemorySegment DESTROY_KEY = Library.function("ucp_rkey_destroy");

  private static final MemorySegment DESCRIBE = Library.function("ucs_status_string");
  private static final MethodHandle PROGRESS = bind("ucp_worker_progress", 1);
  private static final MethodHandle SEND = bind("ucp_am_send_nbx", 7);
  private static final MethodHandle RELEASE_DATA = bind("ucp_am_data_release", 2);
  private static final MethodHandle PUT = bind("ucp_put_nbx", 6);
  private static final MethodHandle GET = bind("ucp_get_nbx", 6);
  private static final MethodHandle FLUSH = bind("ucp_ep_flush_nbx", 2);
  private static final MethodHandle CHECK = bind("ucp_request_check_status", 1);
  private static final MethodHandle FREE = bind("ucp_request_free", 1);

  private Ucp() {}

  private static MethodHandle bind(String name, int arguments) {
    return Native.bind(Library.function(name), arguments);
  }

  /** Calls a function that gives a {@code ucs_status_t}, which is one byte. */
  static int status(MemorySegment function, long a, long b, long c, long d) {
    return (byte) Native.call(function, a, b, c, d);
  }

  static String describe(long status) {
    return Native.string(Native.call(DESCRIBE, status));
  }

  static int progress(long worker) {
    try {
      return (int) (long) PROGRESS.invokeExact(worker);
    } catch (Throwable failure) {
      throw Native.unchecked(failure);
    }
  }

  static long send(long endpoint, long data, long bytes, long parameters) {
    try {
      return (long)
          SEND.invokeExact(endpoint, (long) Wire.MESSAGE_ID, 0L, 0L, data, bytes, parameters);
    } catch (Throwable failure) {
      throw Native.unchecked(failure);
    }
  }

  static void releaseData(long worker, long data) {
    try {
      long _ = (long) RELEASE_DATA.invokeExact(worker, data);
    } catch (Throwable failure) {
      throw Native.unchecked(failure);
    }
  }

  static long put(long endpoint, long local, long bytes, long remote, long key, long parameters) {
    try {
      return (long) PUT.invokeExact(endpoint, local, bytes, remote, key, parameters);
    } catch (Throwable failure) {
      throw Native.unchecked(failure);
    }
  }

  static long get(long endpoint, long local, long bytes, long remote, long key, long parameters) {
    try {
      return (long) GET.invokeExact(endpoint, local, bytes, remote, key, parameters);
    } catch (Throwable failure) {
      throw Native.unchecked(failure);
    }
  }

  static long flush(long endpoint, long parameters) {
    try {
      return (long) FLUSH.invokeExact(endpoint, parameters);
    } catch (Throwable failure) {
      throw Native.unchecked(failure);
    }
  }

  static int check(long request) {
    try {
      return (byte) (long) CHECK.invokeExact(request);
    } catch (Throwable failure) {
      throw Native.unchecked(failure);
    }
  }

  /** An operation that is not complete goes on, and UCX frees its request at the end. */
  static void free(long request) {
    try {
      long _ = (long) FREE.invokeExact(request);
    } catch (Throwable failure) {
      throw Native.unchecked(failure);
    }
  }
}
