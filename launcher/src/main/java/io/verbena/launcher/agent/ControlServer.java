package io.verbena.launcher.agent;

import io.verbena.launcher.rank.ControlMessage;
import io.verbena.launcher.rank.ControlMessage.Kind;
import io.verbena.launcher.support.Quietly;
import io.verbena.spi.Threads;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * An agent's end of its ranks' lines. They come through a port on loopback, which leaves no file to
 * clean up. Any thread may call.
 */
final class ControlServer implements Closeable {
  private final Gate gate;
  private final Consumer<ControlMessage> hearer;
  private final Set<Integer> expected;
  private final Map<Integer, Socket> lines = new HashMap<>();

  /** For the ranks that join later. */
  private final List<ControlMessage> losses = new ArrayList<>();

  /**
   * @param hearer gets each rank's messages in order, from its JOIN to a GONE. A rank that has
   *     finished may join again instead.
   */
  ControlServer(byte[] secret, Collection<Integer> ranks, Consumer<ControlMessage> hearer)
      throws IOException {
    this.gate = new Gate(secret, ranks.size());
    this.hearer = hearer;
    this.expected = new HashSet<>(ranks);
  }

  int port() {
    return gate.port();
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
      Socket line = lines.remove(message.number());
      if (line != null) {
        Quietly.close(line);
      }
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
    gate.close();
  }

  private void accept() {
    try {
      gate.run(socket -> Quietly.start("control", () -> serve(socket)));
    } catch (IOException e) {
      String cause = "cannot accept a rank's connection: " + e.getMessage();
      hearer.accept(new ControlMessage(Kind.FAIL, ControlMessage.ALL, 1, cause));
    }
  }

  /** What a broken line means for the job is decided when the process exits. */
  private void serve(Socket socket) throws IOException {
    try (socket) {
      socket.setTcpNoDelay(true);
      DataInputStream in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
      ControlMessage join = ControlMessage.read(in);
      if (admit(join.rank(), socket)) {
        relay(join, socket, in);
      }
    }
  }

  private synchronized boolean admit(int rank, Socket socket) {
    boolean admitted = expected.remove(rank);
    send(
        socket,
        new ControlMessage(Kind.JOIN, rank, !admitted ? 0 : lines.containsKey(rank) ? 2 : 1));
    if (admitted) {
      lines.put(rank, socket);
      for (ControlMessage loss : losses) {
        send(socket, loss);
      }
    }
    return admitted;
  }

  private void relay(ControlMessage join, Socket socket, DataInputStream in) throws IOException {
    try {
      for (ControlMessage message = join; ; message = ControlMessage.read(in)) {
        if (message.kind() == Kind.FINISH) {
          expectAgain(join.rank());
        }
        hearer.accept(message);
      }
    } finally {
      if (!hasNewerLine(join.rank(), socket)) {
        hearer.accept(new ControlMessage(Kind.GONE, join.rank(), 0));
      }
    }
  }

  private synchronized void expectAgain(int rank) {
    if (lines.containsKey(rank)) {
      expected.add(rank);
    }
  }

  private synchronized boolean hasNewerLine(int rank, Socket socket) {
    return !lines.getOrDefault(rank, socket).equals(socket);
  }

  private static void send(Socket socket, ControlMessage message) {
    try {
      socket.getOutputStream().write(message.toBytes());
    } catch (IOException gone) {
      // The thread that reads from this socket finds that out too.
    }
  }
}
