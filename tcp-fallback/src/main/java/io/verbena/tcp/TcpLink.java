package io.verbena.tcp;

import io.verbena.spi.Inbox;
import io.verbena.spi.Link;
import io.verbena.spi.Memory;
import io.verbena.spi.Transport;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The connection to one rank. It buffers frames until it is up. A message leaves at once, unless it
 * is one of many sent back to back: those are held until the next poll, to share a system call.
 */
final class TcpLink implements Link {
  private static final int SHORT_BURST = 2;
  private static final int LONG_BURST = 16;

  /** After a burst of so many nonblocking sends, the next is held from its first. */
  private static final int TELLING_BURST = 8;

  /** A nonblocking send after so many unanswered bytes is taken to be one of a stream. */
  private static final int STREAM_FROM = 32 << 10;

  /** A pause longer than this ends a burst. */
  private static final long BURST_GAP_NANOS = 20_000;

  private final int peer;
  private final BiConsumer<Integer, String> onLost;
  private final Outbound outbound = new Outbound();
  private final Inbound inbound;
  private @Nullable SocketChannel channel;
  private @Nullable Stream stream;
  private @Nullable SelectionKey sleepKey;
  private @Nullable String failure;
  private long claimed;
  private int claimedRecord;
  private int burst;
  private int nonblockingInBurst;
  private boolean expectsBurst;
  private long lastFlush;

  /** The bytes of the frames that were committed since anything last came. */
  private long unansweredBytes;

  /** Whether whole messages wait for a poll. The start of a message waits for its rest. */
  private boolean held;

  /** The socket was full at the last write, so only a poll tries again. */
  private boolean blocked;

  TcpLink(int peer, Inbox inbox, Regions regions, BiConsumer<Integer, String> onLost) {
    this.peer = peer;
    this.onLost = onLost;
    inbound = new Inbound(peer, inbox, regions);
  }

  void onConnected(SocketChannel connected, Stream bytes, SelectionKey key) {
    channel = connected;
    stream = bytes;
    sleepKey = key;
    held = true;
  }

  @Override
  public long claim(int bytes) {
    claimedRecord = Wire.recordBytes(bytes);
    long record = outbound.reserve(claimedRecord);
    if (record == FULL) {
      writeUnlessBlocked();
      record = outbound.reserve(claimedRecord);
    }
    if (record == FULL) {
      return FULL;
    }
    claimed = record;
    Memory.putInt(record, Wire.FRAME);
    Memory.putInt(record + Wire.LENGTH, bytes);
    return record + Wire.FRAME_HEADER;
  }

  @Override
  public int longPayload(long bytes, boolean moreIsLikely) {
    // In a stream, copied messages share their system calls.
    boolean isStream = moreIsLikely && unansweredBytes >= STREAM_FROM;
    boolean isWorthIt = bytes >= (isStream ? Wire.WRITE_UNIT : Wire.LONG_FROM);
    return isWorthIt && stream instanceof KernelStream
        ? (int) Math.min(bytes, Wire.MAX_PAYLOAD) & -Long.BYTES
        : 0;
  }

  @Override
  public int sendAhead(@Nullable Object array, long offset, boolean moreIsLikely) {
    int payload = claimedRecord - Wire.LONG_HEADER;
    Memory.putInt(claimed, Wire.LONG);
    Memory.putInt(claimed + Wire.LENGTH, payload);
    if (blocked || failure != null || outbound.hasPuts() || !(stream instanceof KernelStream own)) {
      return 0;
    }
    // The kernel holds a part-filled packet until the word that is kept back follows it.
    int bytes = moreIsLikely ? payload - Long.BYTES : payload;
    try {
      int written = outbound.writeAhead(own.socket(), array, offset, bytes, moreIsLikely);
      blocked = written < bytes;
      return written;
    } catch (IOException e) {
      fail(String.valueOf(e.getMessage()));
      return payload;
    }
  }

  @Override
  public void commit() {
    outbound.append(claimedRecord);
    unansweredBytes += claimedRecord;
    if (!blocked && outbound.bufferedBytes() >= Wire.WRITE_UNIT) {
      write(Wire.WRITE_UNIT);
    }
  }

  @Override
  public void flush(boolean moreIsLikely) {
    long now = System.nanoTime();
    if (now - lastFlush > BURST_GAP_NANOS) {
      endBurst();
    }
    nonblockingInBurst += moreIsLikely ? 1 : 0;
    if (++burst <= (!moreIsLikely ? LONG_BURST : expectsBurst ? 0 : SHORT_BURST)) {
      writeUnlessBlocked();
      lastFlush = System.nanoTime();
    } else {
      held = true;
      lastFlush = now;
    }
  }

  private void endBurst() {
    if (nonblockingInBurst > 0) {
      expectsBurst = nonblockingInBurst >= TELLING_BURST;
    }
    burst = 0;
    nonblockingInBurst = 0;
  }

  @Override
  public void defer() {
    held = true;
  }

  private void writeUnlessBlocked() {
    if (!blocked) {
      write(Long.MAX_VALUE);
    }
  }

  private boolean write(long limit) {
    if (failure != null) {
      outbound.discard();
    }
    if (stream == null || outbound.isEmpty()) {
      return false;
    }
    try {
      long written = outbound.write(stream, limit);
      blocked = written < limit && !outbound.isEmpty();
      return written > 0;
    } catch (IOException e) {
      fail(String.valueOf(e.getMessage()));
      return false;
    }
  }

  /** From now on it takes any frame and sends none. A poll reports it, after what has arrived. */
  void fail(String cause) {
    if (failure == null) {
      failure = cause;
    }
    blocked = false;
    outbound.discard();
  }

  boolean hasFailed() {
    return failure != null;
  }

  boolean isConnected() {
    return channel != null;
  }

  @Override
  public boolean canPut(long key, long localKey) {
    return key != Transport.NO_KEY;
  }

  @Override
  public void put(
      long key, long remote, long localKey, long local, long bytes, Completion completion) {
    outbound.put(key, remote, local, bytes, completion);
    writeUnlessBlocked();
  }

  /** Reads only if told that it may be worth a system call. Gives zero if nothing moved. */
  int poll(int budget, boolean readable) {
    Stream open = stream;
    if (open == null) {
      return 0;
    }
    endBurst();
    int work = (held || blocked) && write(Long.MAX_VALUE) ? 1 : 0;
    held = false;
    work += outbound.runCompletions();
    try {
      if (budget > 0 && (readable || inbound.hasRecord() || failure != null)) {
        int received = inbound.receive(open, budget);
        work += received;
        unansweredBytes = received == 0 ? unansweredBytes : 0;
      }
    } catch (IOException e) {
      fail(String.valueOf(e.getMessage()));
      return reportLoss();
    }
    return work == 0 && failure != null && budget > 0 ? reportLoss() : work;
  }

  private int reportLoss() {
    close();
    onLost.accept(peer, String.valueOf(failure));
    return 1;
  }

  boolean needsPoll() {
    return channel != null
        && (failure != null || held || blocked || outbound.hasCompletions() || inbound.hasRecord());
  }

  void prepareSleep() {
    if (channel != null && sleepKey != null) {
      sleepKey.interestOps(SelectionKey.OP_READ | (blocked ? SelectionKey.OP_WRITE : 0));
    }
  }

  void close() {
    if (channel != null) {
      Sockets.hangUp(channel);
      channel = null;
      stream = null;
    }
  }
}
