package io.verbena.tcp;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.verbena.tcp.Handshake.Purpose;
import io.verbena.tcp.Handshake.Stage;
import java.io.EOFException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The attempts to make one connection. Each address has a head start on the next, and the first at
 * which the peer proves the secret wins.
 *
 * <p>Once the peer's kernel has taken the call there is no limit, since the peer may be paused. An
 * address's patience is spent by attempts and not by the clock, since this process may be too.
 */
final class Call {
  private static final long HEAD_START = MILLISECONDS.toNanos(100);
  private static final long ATTEMPT = SECONDS.toNanos(4);
  private static final long PATIENCE = 5 * ATTEMPT;

  /** A listener that is crowded by strangers may drop a real peer, many times over. */
  private static final long COST_OF_HANG_UP = PATIENCE / 100;

  private static final long PAUSE_IF_DECLINED = SECONDS.toNanos(1);

  /** Hears one of these, once, unless the call is cancelled. */
  interface Caller {
    void onAccepted(SocketChannel channel, InetSocketAddress address);

    void onFailed(String cause);
  }

  final Purpose purpose;

  private final Selector selector;
  private final Handshake.Identity identity;
  private final int peer;
  private final Caller caller;
  private final List<Way> ways = new ArrayList<>();
  private boolean isOver;

  Call(Selector selector, Handshake.Identity identity, int peer, Purpose purpose, Caller caller) {
    this.selector = selector;
    this.identity = identity;
    this.peer = peer;
    this.purpose = purpose;
    this.caller = caller;
  }

  void start(List<InetSocketAddress> addresses) {
    long now = System.nanoTime();
    for (InetSocketAddress address : addresses) {
      ways.add(new Way(address, now + ways.size() * HEAD_START));
    }
    ways.getFirst().dial();
  }

  /** Starts the attempts that are due, and ends those that are late. */
  void tick(long now) {
    for (Way way : ways) {
      if (!isOver) {
        way.tick(now);
      }
    }
  }

  /** Whether the peer may have accepted already. */
  boolean awaitsVerdict() {
    return ways.stream()
        .anyMatch(way -> way.attempt != null && way.attempt.stage() == Stage.AWAITING_VERDICT);
  }

  void cancel() {
    isOver = true;
    ways.forEach(Way::hangUp);
  }

  private void afterFailure() {
    StringJoiner causes = new StringJoiner("; ");
    boolean hasHope = false;
    for (Way way : ways) {
      if (!way.isTried) {
        way.dial();
        return;
      }
      hasHope |= way.patience > 0;
      causes.add(Addresses.text(List.of(way.address)) + ": " + way.failure);
    }
    if (!hasHope) {
      cancel();
      caller.onFailed(causes.toString());
    }
  }

  private final class Way {
    final InetSocketAddress address;
    long due;
    long patience = PATIENCE;
    boolean isTried;
    String failure = "";
    @Nullable Handshake attempt;

    Way(InetSocketAddress address, long due) {
      this.address = address;
      this.due = due;
    }

    void dial() {
      isTried = true;
      try {
        SocketChannel channel = SocketChannel.open();
        attempt = Handshake.calling(channel, identity, peer, purpose);
        Sockets.prepare(channel, !address.getAddress().isLoopbackAddress());
        Sockets.unpaceIfLoopback(channel, address.getAddress());
        int awaited = channel.connect(address) ? SelectionKey.OP_READ : SelectionKey.OP_CONNECT;
        channel.register(selector, awaited, (Runnable) this::advance);
      } catch (IOException e) {
        fail(String.valueOf(e.getMessage()), PATIENCE);
      } catch (UnsupportedAddressTypeException e) {
        fail("this process has no IPv6", PATIENCE);
      }
    }

    void advance() {
      Handshake handshake = attempt;
      if (handshake == null) {
        return;
      }
      try {
        switch (handshake.advance()) {
          case CONNECTING -> {}
          case ACCEPTED -> win(handshake);
          case DECLINED -> {
            // The peer's own call is on its way, unless the peer dies first.
            due = System.nanoTime() + PAUSE_IF_DECLINED;
            fail("it declined the call", COST_OF_HANG_UP);
          }
          default -> handshake.channel.keyFor(selector).interestOps(SelectionKey.OP_READ);
        }
      } catch (IOException e) {
        fail(String.valueOf(e.getMessage()), costOf(e, handshake));
      }
    }

    private void win(Handshake handshake) throws IOException {
      if (purpose == Purpose.WATCH) {
        Sockets.acknowledgeNow(handshake.channel);
      }
      attempt = null;
      cancel();
      caller.onAccepted(handshake.channel, address);
    }

    private static long costOf(IOException failure, Handshake handshake) {
      long waited = System.nanoTime() - handshake.stageSince();
      return switch (failure) {
        case ConnectException _, ProtocolException _ -> PATIENCE;
        case EOFException _ -> COST_OF_HANG_UP;
        default ->
            Math.clamp(
                waited,
                COST_OF_HANG_UP,
                handshake.stage() == Stage.AWAITING_CHALLENGE ? PATIENCE : ATTEMPT);
      };
    }

    void tick(long now) {
      if (attempt == null && patience > 0 && now - due >= 0) {
        dial();
      } else if (isLate(now)) {
        advance();
        if (isLate(now)) {
          fail("no answer in " + PATIENCE / SECONDS.toNanos(1) + " s", ATTEMPT);
        }
      }
    }

    /** Only a watch can be given up after its proof: to the peer, the end of a link is a death. */
    private boolean isLate(long now) {
      return attempt != null
          && now - attempt.stageSince() > ATTEMPT
          && (attempt.stage() == Stage.CONNECTING
              || (attempt.stage() == Stage.AWAITING_VERDICT && purpose == Purpose.WATCH));
    }

    private void fail(String cause, long cost) {
      hangUp();
      failure = cause;
      patience -= cost;
      afterFailure();
    }

    void hangUp() {
      if (attempt != null) {
        Sockets.close(attempt.channel);
        attempt = null;
      }
    }
  }
}
