package io.verbena.verbs;

import static java.util.Objects.requireNonNull;

import io.verbena.spi.Inbox;
import io.verbena.spi.Link;
import io.verbena.spi.Transport;
import org.jspecify.annotations.Nullable;

/** The reliable connection to one rank. It is full until both ends are connected. */
final class VerbsLink implements Link {
  static final int NO_QUEUE_PAIR = -1;

  /** About the time of a round trip. */
  private static final int LOOKS = 64;

  /** For so many beats after its last message, a peer is probed at every one. */
  private static final int RECENT_BEATS = 4;

  final int peer;
  final Address address;
  final Route route;

  /** Whether it is among the {@link Links} that each poll visits. */
  boolean isListed;

  private final Links links;
  private final Adapter adapter;
  private final Chain chain;
  private final Exposures exposures;
  private final Inbox inbox;
  private final SendQueue sends;
  private final Outbound outbound;
  private final Inbound inbound;
  private Device.@Nullable QueuePair queuePair;
  private int queuePairNumber = NO_QUEUE_PAIR;
  private boolean isReady;
  private @Nullable String failure;
  private boolean isLost;
  private char progressAtBeat;
  private int quietBeats;

  VerbsLink(int peer, Address address, Links links) {
    this.peer = peer;
    this.address = address;
    this.links = links;
    adapter = links.adapter;
    exposures = links.exposures;
    inbox = links.inbox;
    chain = adapter.chain;
    route = address.route().from(adapter.address.route());
    sends = new SendQueue(adapter, peer, this::fail);
    outbound = new Outbound(sends);
    inbound = new Inbound(outbound, adapter.receives, links.rings);
  }

  @Override
  public long claim(int bytes) {
    return outbound.claim(bytes);
  }

  @Override
  public void commit() {
    outbound.commit(inbound.report());
  }

  @Override
  public void flush(boolean moreIsLikely) {
    chain.flush(moreIsLikely);
  }

  @Override
  public void defer() {}

  @Override
  public long peek() {
    chain.endBurst();
    long frame = inbound.nextInRing();
    return frame != 0 || !inbound.isWorthWatching() ? frame : watchRing();
  }

  private long watchRing() {
    for (int looks = LOOKS; looks > 0; looks--) {
      long frame = inbound.nextInRing();
      if (frame != 0) {
        return frame;
      }
      Thread.onSpinWait();
    }
    return 0;
  }

  @Override
  public int peekedBytes() {
    return inbound.frameBytes();
  }

  @Override
  public void consume() {
    inbound.consumeFromRing();
    chain.post();
  }

  @Override
  public boolean canGet(long key, long localKey) {
    return key != Transport.NO_KEY && localKey != Transport.NO_KEY;
  }

  @Override
  public boolean canPut(long key, long localKey) {
    return canGet(key, localKey);
  }

  @Override
  public void get(
      long key, long remote, long localKey, long local, long bytes, Completion completion) {
    copy(Abi.READ, key, remote, localKey, local, bytes, completion);
  }

  @Override
  public void put(
      long key, long remote, long localKey, long local, long bytes, Completion completion) {
    copy(Abi.WRITE, key, remote, localKey, local, bytes, completion);
  }

  private void copy(
      int opcode, long key, long remote, long localKey, long local, long bytes, Completion done) {
    if (bytes == 0) {
      done.onCopied();
      return;
    }
    Transfer transfer = aim(opcode, Exposures.remoteKeyOf(key), remote);
    submitCopy(transfer, exposures.localKeyOf(localKey), local, bytes, done);
  }

  @Override
  public boolean canConfirm() {
    return true;
  }

  /** A write completes when the peer's device has it. A read also pushes it on to memory. */
  @Override
  public void confirm(Completion completion) {
    readLandmark(completion);
  }

  private void readLandmark(@Nullable Completion completion) {
    Transfer transfer = aim(Abi.READ, address.landmarkKey(), address.landmark());
    Buffer scratch = adapter.scratch;
    submitCopy(transfer, scratch.localKey, scratch.address, Long.BYTES, completion);
  }

  private void submitCopy(
      Transfer transfer, int localKey, long local, long bytes, @Nullable Completion completion) {
    transfer.localKey = localKey;
    transfer.local = local;
    transfer.bytes = bytes;
    transfer.completion = completion;
    submit(transfer);
  }

  @Override
  public void fetchAndAdd(long key, long remote, long delta, AtomicCompletion completion) {
    submitAtomic(aim(Abi.FETCH_AND_ADD, Exposures.remoteKeyOf(key), remote), delta, 0, completion);
  }

  @Override
  public void compareAndSwap(
      long key, long remote, long expected, long replacement, AtomicCompletion completion) {
    Transfer transfer = aim(Abi.COMPARE_AND_SWAP, Exposures.remoteKeyOf(key), remote);
    submitAtomic(transfer, expected, replacement, completion);
  }

  private void submitAtomic(Transfer transfer, long operand, long swap, AtomicCompletion done) {
    transfer.operand = operand;
    transfer.swap = swap;
    transfer.atomicCompletion = done;
    submit(transfer);
  }

  private Transfer aim(int opcode, int remoteKey, long remote) {
    Transfer transfer = adapter.spareTransfers.pollOrMake();
    transfer.opcode = opcode;
    transfer.remoteKey = remoteKey;
    transfer.remote = remote;
    return transfer;
  }

  private void submit(Transfer transfer) {
    if (failure == null && sends.submit(transfer)) {
      links.list(this);
    }
  }

  void adopt(Device.QueuePair created) {
    queuePair = created;
    queuePairNumber = created.number();
  }

  Device.QueuePair queuePair() {
    return requireNonNull(queuePair);
  }

  int queuePairNumber() {
    return queuePairNumber;
  }

  /** The other end is connected too. */
  void becomeReady() {
    if (!isReady && failure == null) {
      isReady = true;
      sends.start(queuePair(), route);
    }
  }

  boolean isReady() {
    return isReady;
  }

  void onCompleted(int count) {
    if (failure == null) {
      sends.onCompleted(count);
    }
  }

  void onArrived(Buffer buffer) {
    becomeReady();
    inbound.onArrived(buffer);
    links.list(this);
  }

  /** Gives zero if nothing moved. */
  int poll(int budget) {
    int work = 0;
    for (int left = budget; left > 0 && failure == null; work++) {
      long frame;
      if ((frame = inbound.nextInRing()) != 0) {
        inbox.onFrame(peer, frame, inbound.frameBytes());
        inbound.consumeFromRing();
        left--;
      } else if ((frame = inbound.nextArrived()) != 0) {
        left -= deliverArrived(frame);
      } else {
        break;
      }
    }
    inbound.payDebts();
    if (sends.hasWaiting()) {
      work += sends.pump();
    }
    return failure == null ? work : work + reportLoss(failure);
  }

  /** Gives the number of frames. */
  private int deliverArrived(long frame) {
    boolean isFrame = !inbound.isNote();
    if (isFrame) {
      inbox.onFrame(peer, frame, inbound.frameBytes());
    }
    inbound.consumeArrived();
    return isFrame ? 1 : 0;
  }

  boolean isActive() {
    return inbound.isActive() || sends.hasWaiting() || (failure != null && !isLost);
  }

  boolean needsPoll() {
    return inbound.hasArrived() || (failure != null && !isLost);
  }

  void recallRing() {
    inbound.recallRing();
  }

  /**
   * A peer that has died sends no word, so one that is quiet is probed. Its device answers, however
   * busy or paused its process is.
   *
   * @param isItsTurn whether to probe it even if it has been quiet for long
   */
  void onBeat(boolean isItsTurn) {
    if (progressAtBeat != inbound.progress()) {
      progressAtBeat = inbound.progress();
      quietBeats = 0;
      return;
    }
    inbound.recallRing();
    quietBeats = Math.min(quietBeats + 1, RECENT_BEATS + 1);
    if (isReady
        && (isItsTurn || quietBeats <= RECENT_BEATS)
        && !sends.expectsCompletion()
        && !sends.hasWaiting()) {
      readLandmark(null);
    }
  }

  /** The next poll reports it. The first cause stays, as the later ones only follow from it. */
  void fail(String cause) {
    if (failure == null) {
      failure = cause;
      sends.stop();
      links.list(this);
    }
  }

  boolean hasFailed() {
    return failure != null;
  }

  private int reportLoss(String cause) {
    if (isLost) {
      return 0;
    }
    isLost = true;
    disconnect();
    inbox.onPeerLost(peer, cause);
    return 1;
  }

  /** The connection stays if it can, so that a peer that has not halted yet finds it alive. */
  void halt() {
    if (sends.usesExposedMemory()) {
      disconnect();
    }
    sends.stop();
  }

  private void disconnect() {
    if (queuePair != null) {
      adapter.device.destroy(queuePair);
      queuePair = null;
      queuePairNumber = NO_QUEUE_PAIR;
    }
    sends.abandon();
    inbound.abandon();
  }
}
