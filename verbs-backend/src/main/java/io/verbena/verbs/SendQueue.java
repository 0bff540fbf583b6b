package io.verbena.verbs;

import static java.util.Objects.requireNonNull;

import io.verbena.spi.Link;
import io.verbena.spi.Memory;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The sending half of a connection. Requests complete in order, so one completion retires all that
 * came before it. Only the last of a chain is ever signalled, and only if someone waits for the
 * chain or the queue needs its slots back.
 */
final class SendQueue {
  static final int DEPTH = 128;
  static final int SIGNAL_EVERY = 32;

  /** Less than the least pool, so that a peer that has stalled leaves some for the others. */
  private static final int MOST_BUFFERS = Adapter.FIRST_SEND_BUFFERS * 3 / 4;

  private final Adapter adapter;
  private final Device device;
  private final Chain chain;
  private final int peer;
  private final Consumer<String> onFailure;
  private final Transfer.Queue waiting = new Transfer.Queue();
  private final Transfer.Queue underWay = new Transfer.Queue();

  /** Zero unless it may be posted to. */
  private long handle;

  private int depth;
  private int inlineBytes;
  private int messageBytes;

  // Counts of requests, which wrap.
  private int built;
  private int signalled;
  private int retired;

  private boolean isAwaited;
  private int heldBuffers;
  private long reserved;
  private @Nullable Buffer reservedBuffer;

  SendQueue(Adapter adapter, int peer, Consumer<String> onFailure) {
    this.adapter = adapter;
    this.peer = peer;
    this.onFailure = onFailure;
    device = adapter.device;
    chain = adapter.chain;
  }

  void start(Device.QueuePair queuePair, Route route) {
    handle = queuePair.handle();
    inlineBytes = queuePair.inlineBytes();
    messageBytes = route.messageBytes();
    depth = DEPTH;
  }

  /** Nothing is posted from now on. */
  void stop() {
    handle = 0;
    depth = 0;
  }

  private boolean hasRoom() {
    return built - retired < depth && chain.hasRoom();
  }

  /** Room for a message of so many bytes, in whole words, or zero. It must then be appended. */
  long reserve(int bytes) {
    if (!hasRoom()) {
      chain.post();
      return 0;
    }
    reserved = chain.open(this);
    return bytes <= inlineBytes ? Chain.stagingOf(reserved) : reserveBuffer();
  }

  private long reserveBuffer() {
    Buffer buffer = heldBuffers < MOST_BUFFERS ? adapter.sendBuffers.take() : null;
    if (buffer == null) {
      chain.post();
      return 0;
    }
    heldBuffers++;
    reservedBuffer = buffer;
    return buffer.address;
  }

  /** Makes the reserved message a write to that place. */
  void aim(long remote, int remoteKey) {
    Requests.setRemote(reserved, remote, remoteKey);
  }

  /** It does not call {@link #append}, as one level more would be too deep to inline. */
  void appendMessage(int opcode, long message, int bytes) {
    Buffer buffer = reservedBuffer;
    Requests.setLocal(reserved, message, bytes, buffer == null ? 0 : hold(buffer));
    Requests.describe(reserved, nextId(), opcode, buffer == null ? Abi.INLINE : 0);
    chain.append(bytes);
  }

  private int hold(Buffer buffer) {
    reservedBuffer = null;
    Transfer holder = adapter.spareTransfers.pollOrMake();
    holder.opcode = Abi.SEND;
    holder.buffer = buffer;
    awaitNextRequest(holder);
    return buffer.localKey;
  }

  private void awaitNextRequest(Transfer transfer) {
    transfer.doneAt = built + 1;
    underWay.add(transfer);
    isAwaited = true;
  }

  private long nextId() {
    return Requests.id(Requests.SENT, peer, ++built);
  }

  private void append(long request, int opcode, int bytes) {
    Requests.describe(request, nextId(), opcode, 0);
    chain.append(bytes);
  }

  /** For the chain to call. */
  void post(long first, long last) {
    if (isAwaited || built - signalled >= SIGNAL_EVERY || chain.isCrowded()) {
      isAwaited = false;
      signalled = built;
      Memory.putInt(last + Abi.SEND_FLAGS, Memory.getInt(last + Abi.SEND_FLAGS) | Abi.SIGNALLED);
    }
    int error = handle == 0 ? 0 : device.postSend(handle, first);
    if (error != 0) {
      onFailure.accept(Causes.ofCall("ibv_post_send", error));
    }
  }

  /** Starts a get, a put or an atomic, and tells whether some must wait for {@link #pump}. */
  boolean submit(Transfer transfer) {
    waiting.add(transfer);
    pump();
    return hasWaiting();
  }

  boolean hasWaiting() {
    return waiting.first() != null;
  }

  /** Builds what there is room for, and gives the number of requests. */
  int pump() {
    int before = built;
    for (Transfer transfer; (transfer = waiting.first()) != null && hasRoom(); ) {
      if (transfer.atomicCompletion == null) {
        appendPiece(transfer);
      } else if (!appendAtomic(transfer)) {
        break;
      }
    }
    return built - before;
  }

  private void appendPiece(Transfer transfer) {
    int bytes = (int) Math.min(transfer.bytes, messageBytes);
    if (bytes >= Chain.WORTH_A_POST) {
      // What came before should not hear of its completion only after this.
      chain.post();
    }
    long request = chain.open(this);
    Requests.setLocal(request, transfer.local, bytes, transfer.localKey);
    Requests.setRemote(request, transfer.remote, transfer.remoteKey);
    transfer.local += bytes;
    transfer.remote += bytes;
    if ((transfer.bytes -= bytes) == 0) {
      waiting.poll();
      awaitNextRequest(transfer);
    }
    append(request, transfer.opcode, bytes);
  }

  private boolean appendAtomic(Transfer transfer) {
    Buffer reply = adapter.replyWords.take();
    if (reply == null) {
      return false;
    }
    transfer.buffer = reply;
    long request = chain.open(this);
    Requests.setLocal(request, reply.address, Long.BYTES, reply.localKey);
    Requests.setAtomic(
        request, transfer.remote, transfer.remoteKey, transfer.operand, transfer.swap);
    waiting.poll();
    awaitNextRequest(transfer);
    append(request, transfer.opcode, Long.BYTES);
    return true;
  }

  /** So many requests are complete. A completion that it runs may use the link again. */
  void onCompleted(int count) {
    chain.retire(count - retired);
    retired = count;
    for (Transfer done; (done = underWay.first()) != null && count - done.doneAt >= 0; ) {
      underWay.poll();
      Link.Completion completion = done.completion;
      Link.AtomicCompletion atomic = done.atomicCompletion;
      long previous = atomic == null ? 0 : adapter.readReply(requireNonNull(done.buffer).address);
      recycle(done);
      if (atomic != null) {
        atomic.onFetched(previous);
      } else if (completion != null) {
        completion.onCopied();
      }
    }
  }

  private void recycle(Transfer transfer) {
    Buffer buffer = transfer.buffer;
    if (buffer != null && transfer.opcode == Abi.SEND) {
      heldBuffers--;
      adapter.sendBuffers.give(buffer);
    } else if (buffer != null) {
      adapter.replyWords.give(buffer);
    }
    transfer.buffer = null;
    transfer.completion = null;
    transfer.atomicCompletion = null;
    adapter.spareTransfers.add(transfer);
  }

  /** Whether a completion is due, which will show if the peer is alive. */
  boolean expectsCompletion() {
    return signalled != retired;
  }

  /** Whether the device may still touch memory that is not the transport's own. */
  boolean usesExposedMemory() {
    return hasWaiting() || underWay.anyHasCompletion();
  }

  /** Drops everything, once the queue pair is destroyed. */
  void abandon() {
    stop();
    chain.post();
    chain.abandon(built - retired);
    retired = built;
    signalled = built;
    for (Transfer dropped; (dropped = underWay.poll()) != null; ) {
      recycle(dropped);
    }
    for (Transfer dropped; (dropped = waiting.poll()) != null; ) {
      recycle(dropped);
    }
  }
}
