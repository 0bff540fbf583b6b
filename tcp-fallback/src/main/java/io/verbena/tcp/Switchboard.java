package io.verbena.tcp;

import static java.util.Objects.requireNonNull;

import io.verbena.spi.Directory;
import io.verbena.spi.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.Queue;
import java.util.SequencedSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Makes and accepts connections on a thread of its own, so that neither a slow peer nor a stranger
 * holds up the engine. When two ranks call each other at once, the lower rank's call wins.
 */
final class Switchboard implements AutoCloseable {
  static final String ADDRESS_KEY = "tcp";

  /** A caller that has not proved itself by then, or is the oldest of too many, is dropped. */
  private static final long PROOF_NANOS = TimeUnit.SECONDS.toNanos(10);

  private static final int STRANGERS = 128;

  /** A real peer can be dropped too, if it pauses at the wrong moment. So it calls again. */
  private static final int ATTEMPTS = 8;

  /** A connection that is ready for frames, or else why there will be none. */
  record Outcome(int peer, @Nullable SocketChannel channel, String failure) {}

  private final Directory job;
  private final Runnable onOutcome;
  private final Selector selector = Selector.open();
  private final ServerSocketChannel listener = ServerSocketChannel.open();
  private final Thread thread = Threads.background("switchboard", this::run);
  private final Queue<Integer> wanted = new ConcurrentLinkedQueue<>();
  private final Queue<Outcome> outcomes = new ConcurrentLinkedQueue<>();
  private volatile boolean closed;

  private final SequencedSet<Handshake> unproved = new LinkedHashSet<>();
  private final BitSet connected = new BitSet();
  private final int[] attempts;

  Switchboard(Directory job, Runnable onOutcome) throws IOException {
    this.job = job;
    this.onOutcome = onOutcome;
    attempts = new int[job.size()];
    listener.bind(
        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 2 * (job.size() + STRANGERS));
    listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
    InetSocketAddress address = (InetSocketAddress) requireNonNull(listener.getLocalAddress());
    job.put(ADDRESS_KEY, address.getAddress().getHostAddress() + ":" + address.getPort());
    thread.start();
  }

  /** Asks for a connection. One outcome follows for each peer, whoever calls. */
  void call(int peer) {
    wanted.add(peer);
    selector.wakeup();
  }

  boolean knows(int peer) {
    return job.get(peer, ADDRESS_KEY) != null;
  }

  @Nullable Outcome nextOutcome() {
    return outcomes.poll();
  }

  private void run() {
    try {
      while (!closed) {
        selector.select(this::onReady, unproved.isEmpty() ? 0 : 1000);
        for (Integer peer; (peer = wanted.poll()) != null; ) {
          dial(peer);
        }
        while (!unproved.isEmpty()
            && System.nanoTime() - unproved.getFirst().startedAt > PROOF_NANOS) {
          drop(unproved.getFirst());
        }
      }
    } catch (IOException | RuntimeException e) {
      report(new Outcome(job.rank(), null, "it can accept no connection: " + e));
    } finally {
      selector.keys().stream()
          .filter(SelectionKey::isValid)
          .forEach(key -> Sockets.close(key.channel()));
    }
  }

  private void onReady(SelectionKey key) {
    if (!key.isValid()) {
      return;
    }
    if (key.attachment() instanceof Handshake handshake) {
      advance(handshake, key);
      return;
    }
    SocketChannel channel;
    try {
      channel = listener.accept();
    } catch (IOException e) {
      if (unproved.isEmpty()) {
        throw new UncheckedIOException(e);
      }
      // Most likely out of descriptors.
      drop(unproved.getFirst());
      return;
    }
    if (channel != null) {
      challenge(channel);
    }
  }

  private void challenge(SocketChannel channel) {
    try {
      Handshake handshake = Handshake.listening(prepare(channel), job.secret(), job.rank());
      channel.register(selector, SelectionKey.OP_READ, handshake);
      unproved.add(handshake);
    } catch (IOException hungUp) {
      Sockets.close(channel);
    }
    if (unproved.size() > job.size() + STRANGERS) {
      drop(unproved.getFirst());
    }
  }

  private static SocketChannel prepare(SocketChannel channel) throws IOException {
    channel.configureBlocking(false);
    return channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
  }

  private void dial(int peer) {
    if (connected.get(peer)) {
      return;
    }
    attempts[peer]++;
    String address = job.get(peer, ADDRESS_KEY);
    if (address == null) {
      report(new Outcome(peer, null, "it does not use TCP"));
      return;
    }
    int colon = address.lastIndexOf(':');
    InetAddress host = InetAddress.ofLiteral(address.substring(0, colon));
    SocketChannel channel = null;
    try {
      channel = SocketChannel.open();
      boolean atOnce =
          prepare(channel)
              .connect(new InetSocketAddress(host, Integer.parseInt(address.substring(colon + 1))));
      channel.register(
          selector,
          atOnce ? SelectionKey.OP_READ : SelectionKey.OP_CONNECT,
          Handshake.calling(channel, job.secret(), job.rank(), peer));
    } catch (IOException e) {
      if (channel != null) {
        Sockets.close(channel);
      }
      onCallFailed(peer, e);
    }
  }

  private void onCallFailed(int peer, IOException cause) {
    if (attempts[peer] < ATTEMPTS) {
      wanted.add(peer);
    } else if (!connected.get(peer)) {
      report(new Outcome(peer, null, "no connection to it could be made: " + cause.getMessage()));
    }
  }

  private void advance(Handshake handshake, SelectionKey key) {
    try {
      switch (handshake.advance()) {
        case CONNECTING -> {}
        case CALLER_PROVED -> answer(handshake, key);
        case ACCEPTED -> hand(handshake, key);
        // The peer's own call is on its way.
        case DECLINED -> drop(handshake);
        default -> key.interestOps(SelectionKey.OP_READ);
      }
    } catch (IOException e) {
      drop(handshake);
      if (handshake.isCaller) {
        onCallFailed(handshake.peer(), e);
      }
    }
  }

  private void answer(Handshake handshake, SelectionKey key) throws IOException {
    int peer = handshake.peer();
    boolean accept =
        peer >= 0
            && peer < job.size()
            && !connected.get(peer)
            && (attempts[peer] == 0 || peer < job.rank());
    handshake.answer(accept);
    if (accept) {
      hand(handshake, key);
    } else {
      drop(handshake);
    }
  }

  private void hand(Handshake handshake, SelectionKey key) {
    key.cancel();
    unproved.remove(handshake);
    connected.set(handshake.peer());
    report(new Outcome(handshake.peer(), handshake.channel, ""));
  }

  private void drop(Handshake handshake) {
    unproved.remove(handshake);
    Sockets.close(handshake.channel);
  }

  private void report(Outcome outcome) {
    outcomes.add(outcome);
    onOutcome.run();
  }

  @Override
  public void close() {
    closed = true;
    selector.wakeup();
    Threads.join(thread);
    Sockets.close(selector);
    for (Outcome outcome : outcomes) {
      if (outcome.channel() != null) {
        Sockets.close(outcome.channel());
      }
    }
  }
}
