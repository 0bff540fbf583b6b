package io.verbena.ucx;

import static io.verbena.ucx.Layout.HANDLER_CB;
import static io.verbena.ucx.Layout.HANDLER_FLAGS;
import static io.verbena.ucx.Layout.HANDLER_ID;
import static io.verbena.ucx.Layout.UCP_AM_FLAG_WHOLE_MSG;
import static io.verbena.ucx.Layout.UCP_AM_HANDLER_PARAM_FIELD_CB;
import static io.verbena.ucx.Layout.UCP_AM_HANDLER_PARAM_FIELD_FLAGS;
import static io.verbena.ucx.Layout.UCP_AM_HANDLER_PARAM_FIELD_ID;
import static io.verbena.ucx.Layout.UCP_AM_RECV_ATTR_FLAG_DATA;
import static io.verbena.ucx.Layout.UCP_AM_RECV_ATTR_FLAG_RNDV;

import io.verbena.spi.Heap;
import io.verbena.spi.Memory;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;
import org.openucx.jucx.UcxException;
import org.openucx.jucx.ucp.UcpWorker;
import org.openucx.jucx.ucp.UcpWorkerParams;

/** A rank's UCP worker. Its callbacks only take notes, which are acted on once UCX has returned. */
final class Worker {
  /** Told within a progress, so it must not call UCX. */
  @FunctionalInterface
  interface FailureListener {
    void onFailure(int peer, int status);
  }

  final long handle;
  final Inbound inbound;
  final Sleeper sleeper;

  /** A {@code ucp_err_handler_cb_t} whose argument is the peer's rank. */
  final long failureCallback;

  private final UcpWorker ucp;
  private final FailureListener listener;
  private final Arena arena = Arena.ofShared();
  private @Nullable Throwable thrownInCallback;
  private boolean deaf;

  Worker(Context context, long token, int ranks, Heap heap, FailureListener listener)
      throws IOException {
    this.listener = listener;
    ucp = create(context);
    handle = ucp.getNativeId();
    inbound = new Inbound(token, ranks, heap, data -> Ucp.releaseData(handle, data));
    sleeper = new Sleeper(ucp, struct(), struct());
    failureCallback = callback("onFailure", Native.shape(3).dropReturnLayout());
    long handler = struct();
    Memory.putLong(
        handler,
        UCP_AM_HANDLER_PARAM_FIELD_ID
            | UCP_AM_HANDLER_PARAM_FIELD_FLAGS
            | UCP_AM_HANDLER_PARAM_FIELD_CB);
    Memory.putInt(handler + HANDLER_ID, Wire.MESSAGE_ID);
    Memory.putInt(handler + HANDLER_FLAGS, UCP_AM_FLAG_WHOLE_MSG);
    Memory.putLong(handler + HANDLER_CB, callback("onMessage", Native.shape(6)));
    int status = Ucp.status(Ucp.SET_HANDLER, handle, handler, 0, 0);
    if (status != Ucp.OK) {
      close();
      throw new IOException("UCX refused a handler of messages: " + Ucp.describe(status));
    }
  }

  static UcpWorker create(Context context) throws IOException {
    UcpWorkerParams parameters = new UcpWorkerParams().requestThreadSafety();
    try {
      // jucx offers one thread for good, or a lock in every call. Here threads take turns.
      Field mode = UcpWorkerParams.class.getDeclaredField("threadMode");
      mode.setAccessible(true);
      mode.setInt(parameters, Layout.UCS_THREAD_MODE_SERIALIZED);
      return context.ucp.newWorker(parameters);
    } catch (ReflectiveOperationException e) {
      throw new IOException("the class path has another jucx than 1.18.1", e);
    } catch (UcxException e) {
      throw new IOException(
          "UCX cannot open its queues (" + e.getMessage() + "). " + Context.remedy(), e);
    }
  }

  /** Zeroed room for parameters, until the worker closes. Zero is also the type of host memory. */
  long struct() {
    return arena.allocate(Layout.STRUCT_BYTES, Long.BYTES).address();
  }

  @SuppressWarnings("restricted")
  private long callback(String method, FunctionDescriptor shape) {
    try {
      MethodHandle target = MethodHandles.lookup().bind(this, method, shape.toMethodType());
      return Linker.nativeLinker().upcallStub(target, shape, arena).address();
    } catch (ReflectiveOperationException impossible) {
      throw new LinkageError(method, impossible);
    }
  }

  @SuppressWarnings("unused") // UCX calls it.
  private long onMessage(
      long argument, long header, long headerBytes, long data, long bytes, long parameters) {
    try {
      long attributes = Memory.getLong(parameters);
      boolean kept =
          !deaf
              && (attributes & UCP_AM_RECV_ATTR_FLAG_RNDV) == 0
              && inbound.offer(data, bytes, (attributes & UCP_AM_RECV_ATTR_FLAG_DATA) != 0);
      return kept ? Ucp.IN_PROGRESS : Ucp.OK;
    } catch (Throwable failure) {
      // Out of an upcall, it would end the JVM.
      thrownInCallback = failure;
      deaf = true;
      return Ucp.OK;
    }
  }

  @SuppressWarnings("unused") // UCX calls it.
  private void onFailure(long peer, long endpoint, long status) {
    try {
      listener.onFailure((int) peer, (byte) status);
    } catch (Throwable failure) {
      thrownInCallback = failure;
    }
  }

  String address() {
    ByteBuffer address = ucp.getAddress();
    byte[] bytes = new byte[address.remaining()];
    address.get(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  /** Gives zero if nothing moved. */
  int progress() {
    int work = Ucp.progress(handle);
    Throwable thrown = thrownInCallback;
    if (thrown != null) {
      thrownInCallback = null;
      throw Native.unchecked(thrown);
    }
    return work;
  }

  /** From now on, messages are dropped. */
  void stopListening() {
    deaf = true;
  }

  void close() {
    sleeper.close();
    inbound.close();
    ucp.close();
    arena.close();
  }
}
