package io.verbena.tcp;

import io.verbena.spi.Directory;
import io.verbena.spi.Interfaces;
import io.verbena.spi.Settings;
import io.verbena.spi.Threads;
import io.verbena.tcp.Handshake.Purpose;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes and accepts connections on a thread of its own, so that neither a slow peer nor a stranger
 * holds up its owner. When two call each other at once, the lower number's call wins.
 *
 * <p>Between hosts a <em>watch</em> comes first: a connection that finds the address that works,
 * and then stays idle. The kernels probe only idle connections, and answer for a process that is
 * paused or does not read. So a watch breaks if the way is cut, and only then.
 */
final class Switchboard implements AutoCloseable {
  private static final long TICK_MILLIS = 20;

  /**
   * A connection that is ready for use, or else why there will be none, or none any longer. A
   * failure of the switchboard itself has its own number for the peer.
   */
  record Outcome(int peer, @Nullable SocketChannel channel, String failure) {}

  /** Is called on the switchboard's thread. */
  interface Owner {
    void onOutcome(Outcome outcome);

    /** If not, they stay here unused, and the end of one is a failure. */
    default boolean takesConnections() {
      return true;
    }
  }

  private final Handshake.Identity identity;
  private final Owner owner;
  private final Selector selector = Selector.open();
  private final Reception reception;
  private final Thread thread = Threads.background("switchboard", this::run);
  private final Queue<Runnable> orders = new ConcurrentLinkedQueue<>();
  private volatile boolean closed;

  private final Addresses addresses = new Addresses();
  private final Map<Integer, Party> parties = new HashMap<>();
  private final Set<Call> calls = new HashSet<>();
  private long lastTick = System.nanoTime();

  /**
   * @param peers how many may call at once
   */
  Switchboard(Handshake.Identity identity, int peers, Owner owner) throws IOException {
    this.identity = identity;
    this.owner = owner;
    reception = new Reception(selector, identity, peers, this::answer);
  }

  static Switchboard of(Directory job, Owner owner) throws IOException {
    return new Switchboard(new Handshake.Identity(job.secret(), job.rank()), job.size(), owner);
  }

  /** Listens and starts, and gives what callers need. If it fails, it is closed. */
  String listen(Settings settings, boolean beyondHost) throws IOException {
    try {
      String published = reception.listen(beyondHost ? Interfaces.chosen(settings) : List.of());
      start();
      return published;
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  /** The same for a rank, whose peers find it under that key. */
  void publish(Directory job, String key, Settings settings) throws IOException {
    try {
      job.put(key, listen(settings, job.spansHosts()));
    } catch (UncheckedIOException e) {
      close();
      throw e;
    }
  }

  void start() {
    thread.start();
  }

  /** Asks for a connection, which may come by the peer's own call. Any thread may call. */
  void call(int peer, Supplier<@Nullable String> published) {
    order(() -> partyOf(peer).dial(published));
  }

  /** Stops watching a peer whose connection is closed. Any thread may call. */
  void forget(int peer) {
    order(() -> partyOf(peer).end());
  }

  private void order(Runnable order) {
    orders.add(order);
    selector.wakeup();
  }

  private Party partyOf(int peer) {
    return parties.computeIfAbsent(peer, Party::new);
  }

  private void run() {
    try {
      while (!closed) {
        selector.select(
            Switchboard::onReady, !calls.isEmpty() ? TICK_MILLIS : reception.isIdle() ? 0 : 1000);
        for (Runnable order; (order = orders.poll()) != null; ) {
          order.run();
        }
        long now = System.nanoTime();
        if (now - lastTick >= TimeUnit.MILLISECONDS.toNanos(TICK_MILLIS)) {
          lastTick = now;
          List.copyOf(calls).forEach(call -> call.tick(now));
          reception.dismissLate(now);
        }
      }
    } catch (IOException | RuntimeException e) {
      owner.onOutcome(new Outcome(identity.number(), null, "it can accept no connection: " + e));
      closeSockets();
    }
  }

  private static void onReady(SelectionKey key) {
    if (key.isValid() && key.attachment() instanceof Runnable handler) {
      handler.run();
    }
  }

  private void answer(Handshake handshake) throws IOException {
    Party party = partyOf(handshake.peer());
    if (handshake.purpose() == Purpose.WATCH) {
      handshake.answer(true);
      party.watch(handshake.channel);
    } else if (party.declines()) {
      handshake.answer(false);
      Sockets.close(handshake.channel);
    } else {
      handshake.answer(true);
      party.hand(handshake.channel);
    }
  }

  /** Of a connection on which nothing is said. The cause is null if the end was orderly. */
  private void awaitEnd(SocketChannel channel, Consumer<@Nullable String> onEnd) {
    Runnable onReadable =
        () -> {
          try {
            if (channel.read(ByteBuffer.allocate(1)) != 0) {
              onEnd.accept(null);
            }
          } catch (IOException e) {
            onEnd.accept("its host no longer answers (" + e.getMessage() + ")");
          }
        };
    channel.keyFor(selector).interestOps(SelectionKey.OP_READ).attach(onReadable);
  }

  private void closeSockets() {
    selector.keys().stream()
        .filter(SelectionKey::isValid)
        .forEach(key -> Sockets.close(key.channel()));
    Sockets.close(selector);
  }

  /** Leaves open what the owner was given. Any thread but its own may call. */
  @Override
  public synchronized void close() {
    closed = true;
    selector.wakeup();
    Threads.join(thread);
    if (selector.isOpen()) {
      closeSockets();
    }
  }

  /** What goes on with one peer. */
  private final class Party implements Call.Caller {
    final int peer;
    final List<SocketChannel> watches = new ArrayList<>();
    @Nullable Call call;
    @Nullable SocketChannel kept;
    boolean isConnected;

    Party(int peer) {
      this.peer = peer;
    }

    void dial(Supplier<@Nullable String> published) {
      if (isConnected) {
        return;
      }
      try {
        String text = published.get();
        if (text == null) {
          throw new IOException("it does not use TCP");
        }
        List<InetSocketAddress> ways = addresses.toTry(text);
        place(
            ways.getFirst().getAddress().isLoopbackAddress() ? Purpose.LINK : Purpose.WATCH, ways);
      } catch (IOException | UncheckedIOException e) {
        onFailed(String.valueOf(e.getMessage()));
      }
    }

    private void place(Purpose purpose, List<InetSocketAddress> ways) {
      stopCalling();
      Call placed = new Call(selector, identity, peer, purpose, this);
      call = placed;
      calls.add(placed);
      placed.start(ways);
    }

    private void stopCalling() {
      if (call != null) {
        call.cancel();
        calls.remove(call);
        call = null;
      }
    }

    private boolean isLinking() {
      return call != null && call.purpose == Purpose.LINK;
    }

    boolean declines() {
      return isConnected
          || (identity.number() < peer && call != null && isLinking() && call.awaitsVerdict());
    }

    @Override
    public void onAccepted(SocketChannel channel, InetSocketAddress address) {
      if (isLinking()) {
        hand(channel);
      } else {
        watch(channel);
        place(Purpose.LINK, List.of(address));
      }
    }

    @Override
    public void onFailed(String cause) {
      lose("no connection to it could be made: " + cause);
    }

    void hand(SocketChannel channel) {
      stopCalling();
      if (owner.takesConnections()) {
        channel.keyFor(selector).cancel();
      } else {
        kept = channel;
        awaitEnd(channel, failure -> lose(failure == null ? "its process has ended" : failure));
      }
      isConnected = true;
      owner.onOutcome(new Outcome(peer, channel, ""));
    }

    void watch(SocketChannel channel) {
      watches.add(channel);
      awaitEnd(channel, failure -> onWatchEnded(channel, failure));
    }

    /** An orderly end says nothing: the watch has lost a race, or the link will tell. */
    private void onWatchEnded(SocketChannel channel, @Nullable String failure) {
      Sockets.close(channel);
      watches.remove(channel);
      if (!watches.isEmpty()) {
        return;
      }
      if (failure != null && (isConnected || isLinking())) {
        lose(failure);
      } else if (!isConnected && call == null) {
        end();
      }
    }

    private void lose(String cause) {
      end();
      owner.onOutcome(new Outcome(peer, null, cause));
    }

    void end() {
      stopCalling();
      watches.forEach(Sockets::close);
      if (kept != null) {
        Sockets.close(kept);
      }
      parties.remove(peer);
    }
  }
}
