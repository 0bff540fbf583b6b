package io.verbena.launcher.agent;

import static java.util.Objects.requireNonNull;

import io.verbena.launcher.rank.ControlMessage;
import io.verbena.launcher.support.Quietly;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.Consumer;

/**
 * A port on loopback that lets in only callers who begin with the secret. Until then a caller costs
 * no thread, and nothing else of it is read. One thread runs it, and any may close it.
 */
final class Gate implements Closeable {
  /** Past so many callers that have proved nothing, beside those expected, the oldest goes. */
  static final int STRANGERS = 64;

  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final int BACKLOG = 4096;

  private record Caller(ByteBuffer offered, long deadline) {}

  private final byte[] secret;
  private final int room;
  private final Selector selector = Selector.open();
  private final ServerSocketChannel listener = ServerSocketChannel.open();
  private final SequencedMap<SocketChannel, Caller> callers = new LinkedHashMap<>();

  Gate(byte[] secret, int expected) throws IOException {
    this.secret = secret;
    this.room = expected + STRANGERS;
    listener.bind(new InetSocketAddress(ControlMessage.loopback(), 0), BACKLOG);
    listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
  }

  int port() {
    return listener.socket().getLocalPort();
  }

  /** Returns once it is closed. The sockets that it hands on are blocking. */
  void run(Consumer<Socket> admitted) throws IOException {
    try {
      while (true) {
        selector.select(callers.isEmpty() ? 0 : 1000);
        List<SelectionKey> ready = List.copyOf(selector.selectedKeys());
        selector.selectedKeys().clear();
        for (SelectionKey key : ready) {
          if (key.channel() instanceof SocketChannel line) {
            hear(line, key, admitted);
          } else {
            accept();
          }
        }
        while (!callers.isEmpty()
            && (callers.size() > room
                || System.nanoTime() - callers.firstEntry().getValue().deadline() > 0)) {
          callers.pollFirstEntry().getKey().close();
        }
      }
    } catch (IOException | ClosedSelectorException e) {
      if (selector.isOpen()) {
        throw e;
      }
    } finally {
      callers.keySet().forEach(Quietly::close);
    }
  }

  @Override
  public void close() {
    Quietly.close(selector);
    Quietly.close(listener);
  }

  /** One at a time, so that a flood cannot push out a caller whose secret has arrived. */
  private void accept() throws IOException {
    SocketChannel line = listener.accept();
    if (line != null) {
      long deadline = System.nanoTime() + PATIENCE.toNanos();
      callers.put(line, new Caller(ByteBuffer.allocate(secret.length), deadline));
      line.configureBlocking(false).register(selector, SelectionKey.OP_READ);
    }
  }

  private void hear(SocketChannel line, SelectionKey key, Consumer<Socket> admitted) {
    Caller caller = requireNonNull(callers.get(line));
    try {
      if (line.read(caller.offered()) >= 0 && caller.offered().hasRemaining()) {
        return;
      }
      if (!caller.offered().hasRemaining()
          && MessageDigest.isEqual(secret, caller.offered().array())) {
        key.cancel();
        line.configureBlocking(true);
        admitted.accept(line.socket());
      } else {
        line.close();
      }
    } catch (IOException gone) {
      Quietly.close(line);
    }
    callers.remove(line);
  }
}
