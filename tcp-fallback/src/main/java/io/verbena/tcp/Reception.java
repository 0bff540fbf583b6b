package io.verbena.tcp;

import static java.util.Objects.requireNonNull;

import io.verbena.spi.Interfaces;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.concurrent.TimeUnit;

/** Listens, and passes on the callers that prove the secret. Strangers cost a bounded amount. */
final class Reception {
  /** A caller that has not proved itself by then, or is the oldest of too many, is dropped. */
  private static final long PROOF_NANOS = TimeUnit.SECONDS.toNanos(10);

  static final int STRANGERS = 256;

  /** The kernel holds callers while this process is paused, up to a limit of its own. */
  private static final int BACKLOG = 1 << 16;

  /** Answers a caller, and takes charge of its connection unless it throws. */
  interface Host {
    void onProved(Handshake handshake) throws IOException;
  }

  private final Selector selector;
  private final Handshake.Identity identity;
  private final int mostUnproved;
  private final Host host;
  private final SequencedSet<Handshake> unproved = new LinkedHashSet<>();

  Reception(Selector selector, Handshake.Identity identity, int peers, Host host) {
    this.selector = selector;
    this.identity = identity;
    this.host = host;
    mostUnproved = 2 * peers + STRANGERS;
  }

  /** Listens on loopback and at these, and gives what to publish. */
  String listen(List<Interfaces.Address> beyond) throws IOException {
    List<InetSocketAddress> bound = new ArrayList<>();
    bound.add(listenAt(InetAddress.getLoopbackAddress()));
    for (Interfaces.Address address : beyond) {
      try {
        if (!address.ip().isLoopbackAddress()) {
          bound.add(listenAt(address.ip()));
        }
      } catch (BindException unusable) {
        // An IPv6 address is listed while it is on trial, and after it has failed that.
      }
    }
    return Addresses.text(bound);
  }

  private InetSocketAddress listenAt(InetAddress ip) throws IOException {
    ServerSocketChannel listener = ServerSocketChannel.open();
    try {
      Sockets.unpaceIfLoopback(listener, ip);
      listener.bind(new InetSocketAddress(ip, 0), BACKLOG).configureBlocking(false);
      Runnable onCall = () -> accept(listener, !ip.isLoopbackAddress());
      listener.register(selector, SelectionKey.OP_ACCEPT, onCall);
      return (InetSocketAddress) requireNonNull(listener.getLocalAddress());
    } catch (IOException e) {
      Sockets.close(listener);
      throw e;
    }
  }

  private void accept(ServerSocketChannel listener, boolean leavesHost) {
    SocketChannel channel;
    try {
      channel = listener.accept();
    } catch (IOException e) {
      if (unproved.isEmpty()) {
        throw new UncheckedIOException(e);
      }
      // Most likely out of descriptors.
      dismissOldest();
      return;
    }
    if (channel == null) {
      return;
    }
    try {
      Sockets.prepare(channel, leavesHost);
      Handshake handshake = Handshake.listening(channel, identity);
      Runnable onBytes = () -> advance(handshake);
      channel.register(selector, SelectionKey.OP_READ, onBytes);
      unproved.add(handshake);
    } catch (IOException hungUp) {
      Sockets.close(channel);
    }
    if (unproved.size() > mostUnproved) {
      dismissOldest();
    }
  }

  private void advance(Handshake handshake) {
    try {
      if (handshake.advance() == Handshake.Stage.CALLER_PROVED) {
        unproved.remove(handshake);
        host.onProved(handshake);
      }
    } catch (IOException e) {
      unproved.remove(handshake);
      Sockets.close(handshake.channel);
    }
  }

  /** It has a last chance, as it may be this process that was slow. */
  private void dismissOldest() {
    Handshake oldest = unproved.getFirst();
    advance(oldest);
    if (unproved.remove(oldest)) {
      Sockets.close(oldest.channel);
    }
  }

  boolean isIdle() {
    return unproved.isEmpty();
  }

  void dismissLate(long now) {
    while (!unproved.isEmpty() && now - unproved.getFirst().stageSince() > PROOF_NANOS) {
      dismissOldest();
    }
  }
}
