package io.verbena.tcp;

import static java.util.Objects.requireNonNull;

import io.verbena.linux.Linux;
import io.verbena.linux.RawSocket;
import io.verbena.spi.Directory;
import io.verbena.spi.Inbox;
import io.verbena.spi.Link;
import io.verbena.spi.Settings;
import io.verbena.spi.Transport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Frames over one TCP connection for each pair of ranks that talk. */
final class TcpTransport implements Transport {
  /** Up to so many links, trying to read each is quicker than asking which can be read. */
  private static final int READ_ALL_LINKS = 4;

  private static final int EAGER = 256 << 10;

  private static final String ADDRESS_KEY = "tcp";

  private final Directory job;
  private final Inbox inbox;
  private final Regions regions = new Regions();
  private final @Nullable TcpLink[] byPeer;
  private final Switchboard switchboard;
  private final Queue<Switchboard.Outcome> outcomes = new ConcurrentLinkedQueue<>();

  // Two selectors, since a sleep holds one while other threads poll.
  private final Selector sleeper = Selector.open();
  private final Selector poller = Selector.open();

  private final Consumer<SelectionKey> pollReady = this::pollReady;
  private TcpLink[] open = {};
  private int readyBudget;
  private int readyWork;

  TcpTransport(Directory job, Settings settings, Inbox inbox) throws IOException {
    this.job = job;
    this.inbox = inbox;
    byPeer = new TcpLink[job.size()];
    switchboard = Switchboard.of(job, this::onOutcome);
    try {
      switchboard.publish(job, ADDRESS_KEY, settings);
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  private void onOutcome(Switchboard.Outcome outcome) {
    outcomes.add(outcome);
    sleeper.wakeup();
  }

  @Override
  public Thresholds thresholds() {
    return new Thresholds(Wire.FRAGMENT, EAGER, EAGER, Long.MAX_VALUE);
  }

  @Override
  public boolean reaches(int peer) {
    return job.get(peer, ADDRESS_KEY) != null;
  }

  @Override
  public Link link(int peer) {
    if (byPeer[peer] == null) {
      switchboard.call(peer, () -> job.get(peer, ADDRESS_KEY));
    }
    return linkTo(peer);
  }

  private TcpLink linkTo(int peer) {
    TcpLink link = byPeer[peer];
    if (link == null) {
      link = new TcpLink(peer, inbox, regions, this::onLost);
      byPeer[peer] = link;
    }
    return link;
  }

  @Override
  public int poll(int budget) {
    int work = 0;
    for (Switchboard.Outcome outcome; (outcome = outcomes.poll()) != null; work++) {
      adopt(outcome);
    }
    boolean readAll = open.length <= READ_ALL_LINKS;
    for (TcpLink link : open) {
      work += link.poll(budget, readAll);
    }
    return readAll || budget == 0 ? work : work + pollReadable(budget);
  }

  private int pollReadable(int budget) {
    readyBudget = budget;
    readyWork = 0;
    try {
      poller.selectNow(pollReady);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return readyWork;
  }

  private void pollReady(SelectionKey key) {
    readyWork += ((TcpLink) requireNonNull(key.attachment())).poll(readyBudget, true);
  }

  private void adopt(Switchboard.Outcome outcome) {
    SocketChannel channel = outcome.channel();
    int peer = outcome.peer();
    TcpLink link = peer >= 0 && peer < byPeer.length ? linkTo(peer) : null;
    if (link == null || link.hasFailed()) {
      discard(outcome);
      switchboard.forget(peer);
    } else if (channel != null) {
      connect(link, channel);
    } else {
      link.fail(outcome.failure());
      if (!link.isConnected()) {
        onLost(peer, outcome.failure());
      }
    }
  }

  private static void discard(Switchboard.Outcome outcome) {
    if (outcome.channel() != null) {
      Sockets.hangUp(outcome.channel());
    }
  }

  private void onLost(int peer, String cause) {
    open = Arrays.stream(open).filter(TcpLink::isConnected).toArray(TcpLink[]::new);
    switchboard.forget(peer);
    inbox.onPeerLost(peer, cause);
  }

  private void connect(TcpLink link, SocketChannel channel) {
    try {
      channel.register(poller, SelectionKey.OP_READ, link);
      link.onConnected(channel, streamOf(channel), channel.register(sleeper, SelectionKey.OP_READ));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    open = Arrays.copyOf(open, open.length + 1);
    open[open.length - 1] = link;
  }

  private static Stream streamOf(SocketChannel channel) throws IOException {
    RawSocket socket = Linux.isAvailable() ? RawSocket.under(channel) : null;
    return socket == null ? new ChannelStream(channel) : new KernelStream(socket);
  }

  @Override
  public boolean needsPoll() {
    for (TcpLink link : open) {
      if (link.needsPoll()) {
        return true;
      }
    }
    return false;
  }

  /** It has no gets, so a source needs no key. */
  @Override
  public long expose(long address, long bytes, @Nullable MemorySegment owner, Use use) {
    return use == Use.SOURCE ? NO_KEY : regions.add(address, bytes);
  }

  @Override
  public void conceal(long key) {
    if (key != NO_KEY) {
      regions.remove(key);
    }
  }

  @Override
  public void prepareSleep() {
    for (TcpLink link : open) {
      link.prepareSleep();
    }
  }

  @Override
  public void sleep() {
    try {
      sleeper.select(_ -> {});
      if (sleeper.keys().size() <= READ_ALL_LINKS) {
        stopWatching();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Until the next sleep, since each packet for a watched socket takes its sender longer. */
  private void stopWatching() throws IOException {
    for (SelectionKey key : sleeper.keys()) {
      try {
        key.interestOps(0);
      } catch (CancelledKeyException closedMeanwhile) {
        // The selection below drops it.
      }
    }
    sleeper.selectNow(_ -> {});
  }

  @Override
  public void wake() {
    sleeper.wakeup();
  }

  @Override
  public void close() {
    switchboard.close();
    outcomes.forEach(TcpTransport::discard);
    Sockets.close(sleeper);
    Sockets.close(poller);
    for (TcpLink link : open) {
      link.close();
    }
  }
}
