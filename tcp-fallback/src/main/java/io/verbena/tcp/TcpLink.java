package io.verbena.tcp;

import io.verbena.spi.Inbox;
import io.verbena.spi.Link;
import io.verbena.spi.Memory;
import io.verbena.spi.Transport;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * The connection to one rank. It buffers frames until it is up. The first frames after a poll leave
 * at once; those of a longer burst are held back, to share a system call.
 */
final class TcpLink implements Link {
  private static final int PROMPT_FRAMES = Integer.getInteger("t.tprompt", 2);
  private static final int HELD_BYTES = Integer.getInteger("t.theld", 64 << 10);

  private final int peer;
  private final Inbox inbox;
  private final Outbound outbound;
  private final Inbound inbound;
  private @Nullable SocketChannel channel;
  private @Nullable SelectionKey sleepKey;
  private @Nullable IOException failure;
  private int claimedRecord;
  private int burst;

  /** The socket was full at the last write, so only a poll tries again. */
  private boolean blocked;

  TcpLink(int peer, Inbox inbox, Regions regions, Views views) {
    this.peer = peer;
    this.inbox = inbox;
    outbound = new Outbound(views);
    inbound = new Inbound(peer, inbox, regions, views);
  }

  void onConnected(SocketChannel connected, SelectionKey key) {
    channel = connected;
    sleepKey = key;
  }

  @Override
  public long claim(int bytes) {
    claimedRecord = Wire.recordBytes(bytes);
    long record = outbound.reserve(claimedRecord);
    if (record == FULL) {
      flush();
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
    if (burst++ < PROMPT_FRAMES || outbound.bufferedBytes() >= HELD_BYTES) {
      flush();
    }
  }

  @Override
  public void flush() {
    if (!blocked) {
      write();
    }
  }

  private boolean write() {
    if (channel == null || failure != null || outbound.isEmpty()) {
      return false;
    }
    try {
      boolean moved = outbound.write(channel);
      blocked = !outbound.isEmpty();
      return moved;
    } catch (IOException e) {
      failure = e;
      return false;
    }
  }

  @Override
  public boolean canPut(long key) {
    return key != Transport.NO_KEY;
  }

  @Override
  public void put(long key, long remote, long local, long bytes, Completion completion) {
    outbound.put(key, remote, local, bytes, completion);
    flush();
  }

  /** Reads only if told that it may be worth a system call. Gives zero if nothing moved. */
  int poll(int budget, boolean readable) {
    SocketChannel open = channel;
    if (open == null) {
      return 0;
    }
    burst = 0;
    int work = write() ? 1 : 0;
    work += outbound.runCompletions();
    try {
      if (budget > 0 && (readable || inbound.hasRecord())) {
        work += inbound.receive(open, budget);
      }
    } catch (IOException e) {
      failure = e;
    }
    if (failure != null) {
      close();
      inbox.onPeerLost(peer, String.valueOf(failure.getMessage()));
      return 1;
    }
    return work;
  }

  boolean needsPoll() {
    return channel != null
        && (failure != null
            || !outbound.isEmpty()
            || outbound.hasCompletions()
            || inbound.hasRecord());
  }

  void prepareSleep() {
    if (channel != null && sleepKey != null) {
      sleepKey.interestOps(SelectionKey.OP_READ | (outbound.isEmpty() ? 0 : SelectionKey.OP_WRITE));
    }
  }

  void close() {
    if (channel != null) {
      Sockets.close(channel);
      channel = null;
    }
  }
}
