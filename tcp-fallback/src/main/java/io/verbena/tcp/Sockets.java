package io.verbena.tcp;

import io.verbena.linux.Linux;
import io.verbena.linux.RawSocket;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.NetworkChannel;
import java.nio.channels.SocketChannel;
import jdk.net.ExtendedSocketOptions;

/** The options of every connection, and closing things whose data nobody waits for any more. */
final class Sockets {
  private static final int IDLE_SECONDS = 8;

  /** One a second. So many are all lost only if the way is cut. */
  private static final int PROBES = 15;

  private Sockets() {}

  static void prepare(SocketChannel channel, boolean leavesHost) throws IOException {
    channel.configureBlocking(false);
    channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
    if (leavesHost) {
      channel.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, IDLE_SECONDS);
      channel.setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, 1);
      channel.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, PROBES);
      channel.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
    }
  }

  /**
   * For a socket that is about to listen at an address, or to connect to it. Loopback has no
   * congestion, so pacing would only delay it.
   */
  static void unpaceIfLoopback(NetworkChannel channel, InetAddress address) throws IOException {
    RawSocket socket =
        address.isLoopbackAddress() && Linux.isAvailable() ? RawSocket.under(channel) : null;
    if (socket != null) {
      socket.sendUnpaced();
    }
  }

  /** Until what it has sent is acknowledged, the other end's kernel does not probe. */
  static void acknowledgeNow(SocketChannel channel) throws IOException {
    if (channel.supportedOptions().contains(ExtendedSocketOptions.TCP_QUICKACK)) {
      channel.setOption(ExtendedSocketOptions.TCP_QUICKACK, true);
    }
  }

  /** Tells the other end at once, though a selector keeps the descriptor until its next turn. */
  static void hangUp(SocketChannel channel) {
    close(channel::shutdownOutput);
    close(channel);
  }

  static void close(Closeable socket) {
    try {
      socket.close();
    } catch (IOException ignored) {
      // The descriptor is released all the same.
    }
  }
}
