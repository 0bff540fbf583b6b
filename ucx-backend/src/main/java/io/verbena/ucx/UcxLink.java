package io.verbena.ucx;

import io.verbena.spi.Link;
import io.verbena.spi.Transport;
import java.io.IOException;

/**
 * The way to one rank. A message leaves at once, unless it is one of many sent back to back: those
 * are held until the next poll, to share a packet.
 */
final class UcxLink implements Link, RemoteKeys.Sender {
  /** Without a device, each get or put is a system call, or a message of its own. */
  private static final long SMALLEST_COPY = 4 << 10;

  private static final int SHORT_BURST = 2;
  private static final int LONG_BURST = 16;

  /** A pause longer than this ends a burst. */
  private static final long BURST_GAP_NANOS = 20_000;

  final int peer;
  final Endpoint endpoint;
  final Medium medium;

  /** Whether the transport attends to it in each poll. */
  boolean isActive;

  /** Whether its loss has been reported. */
  boolean isLost;

  private final UcxTransport transport;
  private final Outbound outbound;
  private final RemoteKeys keys;
  private final Transfers transfers;

  /** So many puts must land before the open packet leaves: UCX orders no message after a put. */
  private long awaitedPuts;

  private int burst;
  private int burstRound;
  private long lastFlush;

  UcxLink(UcxTransport transport, int peer, String address, Medium medium) throws IOException {
    this.transport = transport;
    this.peer = peer;
    this.medium = medium;
    endpoint = new Endpoint(transport.worker, peer, address, this::activate);
    outbound = transport.outbound(endpoint, medium);
    keys = new RemoteKeys(endpoint, transport.regions);
    transfers = new Transfers(endpoint, keys);
  }

  private void activate() {
    transport.activate(this);
  }

  @Override
  public long claim(int bytes) {
    return claim(Wire.FRAME, bytes);
  }

  @Override
  public long claim(int kind, int bytes) {
    if (endpoint.hasFailed()) {
      return FULL;
    }
    long body = outbound.claim(kind, bytes);
    return body != FULL ? body : claimAfterSending(kind, bytes);
  }

  private long claimAfterSending(int kind, int bytes) {
    outbound.retire();
    return send() && !endpoint.hasFailed() ? outbound.claim(kind, bytes) : FULL;
  }

  @Override
  public void commit() {
    outbound.commit();
    awaitedPuts = transfers.putsReported();
  }

  @Override
  public void flush(boolean moreIsLikely) {
    if (isInBurst(moreIsLikely ? SHORT_BURST : LONG_BURST)) {
      activate();
    } else {
      send();
    }
  }

  /** Reads the clock only in a burst, since that takes a tenth of a message's time. */
  private boolean isInBurst(int length) {
    if (burstRound != transport.round) {
      burstRound = transport.round;
      burst = 0;
    }
    if (++burst < length) {
      return false;
    }
    long previous = lastFlush;
    lastFlush = System.nanoTime();
    return burst > length && lastFlush - previous < BURST_GAP_NANOS;
  }

  @Override
  public void defer() {
    if (outbound.holdsRecords()) {
      activate();
    }
  }

  /** Hands the open packet to UCX, if it may go, and leaves whatever remains to polls. */
  private boolean send() {
    boolean sends =
        outbound.canSend() && !endpoint.hasFailed() && transfers.haveLanded(awaitedPuts);
    if (sends) {
      outbound.send();
    }
    if (!isActive && !outbound.isIdle()) {
      activate();
    }
    return sends;
  }

  @Override
  public long peek() {
    return transport.peek(peer, medium);
  }

  @Override
  public int peekedBytes() {
    return transport.worker.inbound.bodyBytes();
  }

  @Override
  public void consume() {
    transport.worker.inbound.consume();
  }

  @Override
  public boolean canGet(long key, long localKey) {
    return canPut(key, localKey);
  }

  @Override
  public boolean canPut(long key, long localKey) {
    return key != Transport.NO_KEY && (localKey != Transport.NO_KEY || !transport.hasDevice);
  }

  @Override
  public void get(
      long key, long remote, long localKey, long local, long bytes, Completion completion) {
    long memory = transport.regions.memory(localKey);
    transfers.copy(Transfers.Kind.GET, key, remote, memory, local, bytes, completion);
    afterTransfer();
  }

  @Override
  public void put(
      long key, long remote, long localKey, long local, long bytes, Completion completion) {
    long memory = transport.regions.memory(localKey);
    transfers.copy(Transfers.Kind.PUT, key, remote, memory, local, bytes, completion);
    afterTransfer();
  }

  @Override
  public long smallestCopy() {
    return medium == Medium.RDMA ? 0 : SMALLEST_COPY;
  }

  @Override
  public boolean canConfirm() {
    return true;
  }

  @Override
  public void confirm(Completion completion) {
    transfers.confirm(completion);
    afterTransfer();
  }

  private void afterTransfer() {
    if (!transfers.isIdle()) {
      activate();
    }
  }

  void onRecord(int kind, long body) {
    if (kind == Wire.ASK) {
      keys.onAsk(body);
    } else {
      keys.onAnswer(body);
    }
    activate();
  }

  /** Does what waits for a poll, and gives zero if that was nothing. */
  int advance() {
    int work = outbound.retire() + transfers.advance();
    if (keys.hasRecordsToWrite()) {
      work += keys.write(this);
    }
    return send() ? work + 1 : work;
  }

  boolean isIdle() {
    return outbound.isIdle()
        && transfers.isIdle()
        && !keys.hasRecordsToWrite()
        && !endpoint.hasFailed();
  }

  boolean mayTouchMemory() {
    return transfers.areUnderWay();
  }

  /** Makes its gets and puts end, without the peer and without reports. */
  void abort() {
    endpoint.fail("this rank has halted");
    keys.close();
    endpoint.close();
  }

  /** After an abort, notes which gets and puts have ended. */
  void drain() {
    transfers.advance();
  }

  /** Gives up on what it was to send. */
  void dropPackets() {
    outbound.abandon();
  }

  void close() {
    outbound.abandon();
    transfers.abandon();
    keys.close();
    endpoint.close();
  }
}
