package io.verbena.tcp;

import io.verbena.spi.Ports;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A switchboard whose connections become lines: either end of a port. Any thread may call. */
final class TcpPort implements Switchboard.Owner {
  /** The number of the end that listens. A caller draws another at random. */
  static final int LISTENER = 0;

  final Switchboard switchboard;

  private final int number;
  private final Queue<TcpLine> waiting = new ArrayDeque<>();
  private final Map<Integer, TcpLine> lines = new HashMap<>();
  private @Nullable String ended;

  TcpPort(byte[] secret, int number) throws IOException {
    this.number = number;
    switchboard = new Switchboard(new Handshake.Identity(secret, number), 0, this);
  }

  @Override
  public synchronized void onOutcome(Switchboard.Outcome outcome) {
    int peer = outcome.peer();
    SocketChannel channel = outcome.channel();
    if (channel != null) {
      adopt(peer, channel);
    } else if (lines.containsKey(peer)) {
      lines.get(peer).cut("the other side is lost: " + outcome.failure());
    } else if (peer == LISTENER || peer == number) {
      ended = "the port cannot be used: " + outcome.failure();
    }
    notifyAll();
  }

  private void adopt(int peer, SocketChannel channel) {
    try {
      if (ended == null) {
        TcpLine line = new TcpLine(channel, () -> onLineClosed(peer));
        lines.put(peer, line);
        waiting.add(line);
        return;
      }
    } catch (IOException e) {
      ended = e.getMessage();
    }
    Sockets.close(channel);
  }

  private void onLineClosed(int peer) {
    synchronized (this) {
      lines.remove(peer);
    }
    if (number == LISTENER) {
      switchboard.forget(peer);
    } else {
      switchboard.close();
    }
  }

  /** Gives null if the time passes. */
  synchronized Ports.@Nullable Line next(long nanos) throws IOException {
    long start = System.nanoTime();
    for (long left = nanos; waiting.isEmpty(); left = nanos - (System.nanoTime() - start)) {
      if (ended != null) {
        throw new IOException(ended);
      }
      if (left <= 0) {
        return null;
      }
      try {
        TimeUnit.NANOSECONDS.timedWait(this, left);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("the thread was interrupted");
      }
    }
    return waiting.remove();
  }

  /** Lines that were taken stay open. */
  void close() {
    synchronized (this) {
      ended = "the port is closed";
      waiting.forEach(line -> line.cut("the port is closed"));
      waiting.clear();
      notifyAll();
    }
    switchboard.close();
  }
}
