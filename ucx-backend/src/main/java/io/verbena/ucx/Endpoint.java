package io.verbena.ucx;

import static io.verbena.ucx.Layout.ENDPOINT_ADDRESS;
import static io.verbena.ucx.Layout.ENDPOINT_ERR_HANDLER;
import static io.verbena.ucx.Layout.ENDPOINT_ERR_MODE;
import static io.verbena.ucx.Layout.REQUEST_FLAGS;
import static io.verbena.ucx.Layout.REQUEST_MEMH;
import static io.verbena.ucx.Layout.UCP_AM_SEND_FLAG_EAGER;
import static io.verbena.ucx.Layout.UCP_EP_CLOSE_FLAG_FORCE;
import static io.verbena.ucx.Layout.UCP_EP_PARAM_FIELD_ERR_HANDLER;
import static io.verbena.ucx.Layout.UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE;
import static io.verbena.ucx.Layout.UCP_EP_PARAM_FIELD_REMOTE_ADDRESS;
import static io.verbena.ucx.Layout.UCP_ERR_HANDLING_MODE_PEER;
import static io.verbena.ucx.Layout.UCP_OP_ATTR_FIELD_FLAGS;
import static io.verbena.ucx.Layout.UCP_OP_ATTR_FIELD_MEMH;
import static io.verbena.ucx.Layout.UCP_OP_ATTR_FIELD_MEMORY_TYPE;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.verbena.spi.Memory;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * The UCP endpoint to one peer. A call that starts an operation gives its request, or {@link #DONE}
 * if it has ended already. If it has ended badly, the endpoint {@link #hasFailed}.
 */
final class Endpoint {
  static final long DONE = 0;

  private final Worker worker;
  private final Runnable onFailure;
  private final long parameters;
  private final long result;
  private long handle;
  private @Nullable String failure;

  Endpoint(Worker worker, int peer, String address, Runnable onFailure) throws IOException {
    this.worker = worker;
    this.onFailure = onFailure;
    parameters = worker.struct();
    result = worker.struct();
    try (Arena arena = Arena.ofConfined()) {
      long wanted = arena.allocate(Layout.STRUCT_BYTES, Long.BYTES).address();
      Memory.putLong(
          wanted,
          UCP_EP_PARAM_FIELD_REMOTE_ADDRESS
              | UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE
              | UCP_EP_PARAM_FIELD_ERR_HANDLER);
      Memory.putLong(
          wanted + ENDPOINT_ADDRESS,
          arena.allocateFrom(JAVA_BYTE, HexFormat.of().parseHex(address)).address());
      Memory.putInt(wanted + ENDPOINT_ERR_MODE, UCP_ERR_HANDLING_MODE_PEER);
      Memory.putLong(wanted + ENDPOINT_ERR_HANDLER, worker.failureCallback);
      Memory.putLong(wanted + ENDPOINT_ERR_HANDLER + Long.BYTES, peer);
      worker.sleeper.disturb();
      int status = Ucp.status(Ucp.CREATE_ENDPOINT, worker.handle, wanted, result, 0);
      if (status != Ucp.OK) {
        throw new IOException("UCX cannot connect: " + Ucp.describe(status));
      }
    }
    handle = Memory.getLong(result);
  }

  /**
   * @param memory UCX's handle of the local bytes, or zero
   */
  long send(long data, int bytes, long memory) {
    long eager = describe(UCP_OP_ATTR_FIELD_FLAGS, UCP_AM_SEND_FLAG_EAGER, memory);
    return started(Ucp.send(handle, data, bytes, eager));
  }

  long put(long local, long memory, long remote, long key, long bytes) {
    return started(Ucp.put(handle, local, bytes, remote, key, describe(0, 0, memory)));
  }

  long get(long local, long memory, long remote, long key, long bytes) {
    return started(Ucp.get(handle, local, bytes, remote, key, describe(0, 0, memory)));
  }

  /** Ends when all earlier gets and puts are complete at the peer too. */
  long flush() {
    return started(Ucp.flush(handle, describe(0, 0, 0)));
  }

  private long describe(int fields, int flags, long memory) {
    int known = UCP_OP_ATTR_FIELD_MEMORY_TYPE | (memory == 0 ? 0 : UCP_OP_ATTR_FIELD_MEMH);
    Memory.putInt(parameters, fields | known);
    Memory.putInt(parameters + REQUEST_FLAGS, flags);
    Memory.putLong(parameters + REQUEST_MEMH, memory);
    return parameters;
  }

  private long started(long outcome) {
    worker.sleeper.disturb();
    if (outcome < 0) {
      fail((int) outcome);
      return DONE;
    }
    return outcome;
  }

  /** Whether that operation has ended. If so, its request is gone. */
  boolean hasEnded(long request) {
    if (request == DONE) {
      return true;
    }
    int status = Ucp.check(request);
    if (status == Ucp.IN_PROGRESS) {
      return false;
    }
    Ucp.free(request);
    if (status != Ucp.OK) {
      fail(status);
    }
    return true;
  }

  /** Gives UCX's handle of a peer's packed key, or zero after a failure. */
  long unpack(long packedKey) {
    int status = Ucp.status(Ucp.UNPACK_KEY, handle, packedKey, result, 0);
    if (status != Ucp.OK) {
      fail(status);
      return 0;
    }
    return Memory.getLong(result);
  }

  void fail(int status) {
    fail("UCX reports: " + Ucp.describe(status));
  }

  /** The first cause stays. */
  void fail(String cause) {
    if (failure == null) {
      failure = cause;
      onFailure.run();
    }
  }

  boolean hasFailed() {
    return failure != null;
  }

  @Nullable String failure() {
    return failure;
  }

  /** Closes without the peer's help. Operations under way end, as the worker progresses. */
  void close() {
    if (handle != 0) {
      long forced = describe(UCP_OP_ATTR_FIELD_FLAGS, UCP_EP_CLOSE_FLAG_FORCE, 0);
      long request = Native.call(Ucp.CLOSE_ENDPOINT, handle, forced, 0, 0);
      handle = 0;
      if (request > 0) {
        Ucp.free(request);
      }
    }
  }
}
