package io.verbena.launcher;

import io.verbena.launcher.rank.ControlMessage;
import io.verbena.launcher.rank.ControlMessage.Kind;
import io.verbena.spi.Threads;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An agent's end of its ranks' lines. It listens on loopback, which leaves no file to clean up, and
 * reads nothing from a peer but the secret until that is right. Any thread may call.
 */
final class ControlServer implements Closeable {
  /** Past so many connections that have proved nothing, beside one a rank, the oldest goes. */
  static final int STRANGERS = 64;

  private static final int SECRET_TIMEOUT_MILLIS = 10_000;
  private static final int BACKLOG = 4096;

  private final ServerSocket listener;
  private final byte[] secret;
  private final Consumer<ControlMessage> hearer;
  private final Queue<Socket> unproven = new ConcurrentLinkedQueue<>();
  private final Semaphore room;
  private final Set<Integer> expected;
  private final Map<Integer, Socket> lines = new HashMap<>();

  /** For the ranks that join later. */
  private final List<ControlMessage> losses = new ArrayList<>();

  /**
   * @param hearer gets each rank's messages in order, from its JOIN to a GONE
   */
  ControlServer(byte[] secret, Collection<Integer> ranks, Consumer<ControlMessage> hearer)
      throws IOException {
    this.listener = new ServerSocket(0, BACKLOG, ControlMessage.loopback());
    this.secret = secret;
    this.hearer = hearer;
    this.expected = new HashSet<>(ranks);
    this.room = new Semaphore(ranks.size() + STRANGERS);
  }

  int port() {
    return listener.getLocalPort();
  }

  void start() {
    Threads.start("accept", this::accept);
  }

  /** To the rank that it names, or to all that have joined. */
  synchronized void deliver(ControlMessage message) {
    if (message.kind() == Kind.LOST) {
      losses.add(message);
      // Its JVM may have outlived a wrapper, and ends with its line.
      expected.remove(message.number());
      drop(lines.remove(message.number()));
    }
    if (message.rank() == ControlMessage.ALL) {
      for (Socket line : lines.values()) {
        send(line, message);
      }
    } else if (lines.containsKey(message.rank())) {
      send(lines.get(message.rank()), message);
    }
  }

  @Override
  public void close() {
    drop(listener);
    unproven.forEach(ControlServer::drop);
  }

  private void accept() {
    try {
      while (true) {
        Socket socket = listener.accept();
        if (!room.tryAcquire()) {
          drop(unproven.poll());
          room.acquireUninterruptibly();
        }
        unproven.add(socket);
        Threads.start("control", () -> serve(socket));
      }
    } catch (IOException e) {
      if (!listener.isClosed()) {
        String cause = "cannot accept a rank's connection: " + e.getMessage();
        hearer.accept(new ControlMessage(Kind.FAIL, ControlMessage.ALL, 1, cause));
      }
    }
  }

  private void serve(Socket socket) {
    try (socket) {
      if (provesSecret(socket)) {
        socket.setTcpNoDelay(true);
        DataInputStream in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        ControlMessage join = ControlMessage.read(in);
        if (admit(join.rank(), socket)) {
          relay(join, in);
        }
      }
    } catch (IOException gone) {
      // What that means for the job is decided when the process exits.
    }
  }

  private boolean provesSecret(Socket socket) throws IOException {
    try {
      socket.setSoTimeout(SECRET_TIMEOUT_MILLIS);
      byte[] offered = socket.getInputStream().readNBytes(secret.length);
      socket.setSoTimeout(0);
      return MessageDigest.isEqual(secret, offered) && unproven.remove(socket);
    } finally {
      unproven.remove(socket);
      room.release();
    }
  }

  private synchronized boolean admit(int rank, Socket socket) {
    boolean admitted = expected.remove(rank);
    send(socket, new ControlMessage(Kind.JOIN, rank, admitted ? 1 : 0));
    if (admitted) {
      lines.put(rank, socket);
      for (ControlMessage loss : losses) {
        send(socket, loss);
      }
    }
    return admitted;
  }

  private void relay(ControlMessage join, DataInputStream in) throws IOException {
    try {
      for (ControlMessage message = join; ; message = ControlMessage.read(in)) {
        hearer.accept(message);
      }
    } finally {
      hearer.accept(new ControlMessage(Kind.GONE, join.rank(), 0));
    }
  }

  private static void send(Socket socket, ControlMessage message) {
    try {
      socket.getOutputStream().write(message.toBytes());
    } catch (IOException gone) {
      // The thread that reads from this socket finds that out too.
    }
  }

  private static void drop(@Nullable Closeable socket) {
    if (socket != null) {
      Quietly.close(socket);
    }
  }
}
