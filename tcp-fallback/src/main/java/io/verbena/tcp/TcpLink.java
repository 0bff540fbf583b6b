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

  /** A pause longer than this ends a burst. */
  private static final long BURST_GAP_NANOS = 20_000;

  private final int peer;
  private final BiConsumer<Integer, String> onLost;
  private final Outbound outbound;
  private final Inbound inbound;
  private @Nullable SocketChannel channel;
  private @Nullable SelectionKey sleepKey;
  private @Nullable String failure;
  private int claimedRecord;
  private int burst;
  private long lastFlush;

  /** Whether whole messages wait for a poll. The start of a message waits for its rest. */
  private boolean held;

  /** The socket was full at the last write, so only a poll tries again. */
  private boolean blocked;

  TcpLink(int peer, Inbox inbox, Regions regions, Views views, BiConsumer<Integer, String> onLost) {
    this.peer = peer;
    this.onLost = onLost;
    outbound = new Outbound(views);
    inbound = new Inbound(peer, inbox, regions, views);
  }

  void onConnected(SocketChannel connected, SelectionKey key) {
    channel = connected;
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
    Memory.putInt(record, Wire.FRAME);
    Memory.putInt(record + Wire.LENGTH, bytes);
    return record + Wire.FRAME_HEADER;
  }

  @Override
  public void commit() {
    outbound.append(claimedRecord);
    if (!blocked && outbound.bufferedBytes() >= Wire.WRITE_UNIT) {
      write(Wire.WRITE_UNIT);
    }
  }

  @Override
  public void flush(boolean moreIsLikely) {
    if (burst > 0 && System.nanoTime() - lastFlush > BURST_GAP_NANOS) {
      burst = 0;
    }
    if (++burst <= (moreIsLikely ? SHORT_BURST : LONG_BURST)) {
      writeUnlessBlocked();
    } else {
      held = true;
    }
    lastFlush = System.nanoTime();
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
    if (channel == null || outbound.isEmpty()) {
      return false;
    }
    try {
      long written = outbound.write(channel, limit);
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
    SocketChannel open = channel;
    if (open == null) {
      return 0;
    }
    burst = 0;
    int work = (held || blocked) && write(Long.MAX_VALUE) ? 1 : 0;
    held = false;
    work += outbound.runCompletions();
    try {
      if (budget > 0 && (readable || inbound.hasRecord() || failure != null)) {
        work += inbound.receive(open, budget);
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
    }
  }
}
