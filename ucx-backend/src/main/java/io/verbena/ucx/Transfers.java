package io.verbena.ucx;

import static java.util.Objects.requireNonNull;

import io.verbena.spi.Link;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * The gets, puts and confirmations to one peer. They start in order, each once its key is known,
 * and are reported in order. Puts are counted, so that frames can wait for them to land.
 */
final class Transfers {
  /** What is asked of UCX. */
  enum Kind {
    GET,
    PUT,
    FLUSH
  }

  private static final class Transfer {
    Kind kind = Kind.FLUSH;
    RemoteKeys.@Nullable Entry key;
    long remote;
    long local;
    long memory;
    long bytes;
    Link.@Nullable Completion completion;
    long request;

    /** How many puts had started once it had. */
    long puts;
  }

  private final Endpoint endpoint;
  private final RemoteKeys keys;
  private final ArrayDeque<Transfer> waiting = new ArrayDeque<>();
  private final ArrayDeque<Transfer> started = new ArrayDeque<>();
  private final ArrayDeque<Transfer> spares = new ArrayDeque<>();
  private long putsStarted;
  private long putsReported;
  private long putsFlushing;
  private long putsLanded;

  /** The flush that frames wait for. It is apart, so that no later get delays them. */
  private long landing = Endpoint.DONE;

  Transfers(Endpoint endpoint, RemoteKeys keys) {
    this.endpoint = endpoint;
    this.keys = keys;
  }

  void copy(
      Kind kind, long key, long remote, long memory, long local, long bytes, Link.Completion then) {
    Transfer transfer = take(kind, then);
    transfer.key = keys.acquire(key);
    transfer.remote = remote;
    transfer.memory = memory;
    transfer.local = local;
    transfer.bytes = bytes;
    submit(transfer);
  }

  void confirm(Link.Completion then) {
    submit(take(Kind.FLUSH, then));
  }

  private Transfer take(Kind kind, Link.Completion completion) {
    Transfer transfer = spares.pollLast();
    transfer = transfer != null ? transfer : new Transfer();
    transfer.kind = kind;
    transfer.completion = completion;
    return transfer;
  }

  private void submit(Transfer transfer) {
    if (!waiting.isEmpty() || !start(transfer)) {
      waiting.addLast(transfer);
    } else if (transfer.request == Endpoint.DONE && started.isEmpty()) {
      finish(transfer);
    } else {
      started.addLast(transfer);
    }
  }

  private boolean start(Transfer transfer) {
    RemoteKeys.Entry key = transfer.key;
    if (endpoint.hasFailed() || (key != null && (key.handle == 0 || !fits(transfer, key)))) {
      return false;
    }
    if (key == null) {
      transfer.request = putsLanded == putsStarted ? Endpoint.DONE : endpoint.flush();
    } else if (transfer.kind == Kind.GET) {
      transfer.request =
          endpoint.get(
              transfer.local, transfer.memory, transfer.remote, key.handle, transfer.bytes);
    } else {
      putsStarted++;
      transfer.request =
          endpoint.put(
              transfer.local, transfer.memory, transfer.remote, key.handle, transfer.bytes);
    }
    transfer.puts = putsStarted;
    return true;
  }

  /** A device would refuse the access, but UCX's software does not look. */
  private boolean fits(Transfer transfer, RemoteKeys.Entry key) {
    long offset = transfer.remote - key.address;
    if (offset >= 0 && offset <= key.bytes - transfer.bytes) {
      return true;
    }
    endpoint.fail(
        transfer.bytes
            + " bytes at offset "
            + offset
            + " lie outside its "
            + key.bytes
            + " exposed");
    return false;
  }

  private void finish(Transfer transfer) {
    Link.Completion completion = requireNonNull(transfer.completion);
    if (transfer.kind == Kind.PUT) {
      putsReported = transfer.puts;
    } else if (transfer.kind == Kind.FLUSH) {
      putsLanded = Math.max(putsLanded, transfer.puts);
    }
    recycle(transfer);
    if (!endpoint.hasFailed()) {
      completion.onCopied();
    }
  }

  private void recycle(Transfer transfer) {
    if (transfer.key != null) {
      keys.release(transfer.key);
      transfer.key = null;
    }
    transfer.completion = null;
    spares.addLast(transfer);
  }

  /** Starts what can start and reports what has ended. Gives zero if that was nothing. */
  int advance() {
    int work = 0;
    for (; !waiting.isEmpty() && start(waiting.getFirst()); work++) {
      started.addLast(waiting.removeFirst());
    }
    for (; !started.isEmpty() && endpoint.hasEnded(started.getFirst().request); work++) {
      finish(started.removeFirst());
    }
    if (landing != Endpoint.DONE && endpoint.hasEnded(landing)) {
      landing = Endpoint.DONE;
      putsLanded = Math.max(putsLanded, putsFlushing);
      work++;
    }
    return work;
  }

  /** How many puts have been reported as complete, though they may not have landed. */
  long putsReported() {
    return putsReported;
  }

  /** Whether so many puts are in the peer's memory. If not, it sees to it that they will be. */
  boolean haveLanded(long puts) {
    if (putsLanded < puts && landing == Endpoint.DONE) {
      putsFlushing = putsStarted;
      landing = endpoint.flush();
      putsLanded = landing == Endpoint.DONE ? putsFlushing : putsLanded;
    }
    return putsLanded >= puts;
  }

  boolean isIdle() {
    return waiting.isEmpty() && started.isEmpty() && landing == Endpoint.DONE;
  }

  /** Whether UCX or a device may still touch local memory. */
  boolean areUnderWay() {
    return !started.isEmpty();
  }

  /** Gives up on all, and reports none. */
  void abandon() {
    for (Transfer transfer; (transfer = started.pollFirst()) != null; recycle(transfer)) {
      if (transfer.request != Endpoint.DONE) {
        Ucp.free(transfer.request);
      }
    }
    while (!waiting.isEmpty()) {
      recycle(waiting.removeFirst());
    }
    if (landing != Endpoint.DONE) {
      Ucp.free(landing);
      landing = Endpoint.DONE;
    }
  }
}
