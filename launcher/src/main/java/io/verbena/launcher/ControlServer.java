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
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The launcher's end of the ranks' lines: their table of values, and their barrier. It listens on
 * loopback, which leaves no file to clean up, and reads nothing from a peer but the secret until
 * that is right. Any thread may call.
 */
final class ControlServer implements Closeable {
  private static final int SECRET_TIMEOUT_MILLIS = 60_000;

  private final ServerSocket listener;
  private final byte[] secret;
  private final Referee referee;
  private final Map<Integer, Socket> ranks = new ConcurrentHashMap<>();
  private final Map<String, String> table = new ConcurrentHashMap<>();

  ControlServer(byte[] secret, Referee referee) throws IOException {
    this.listener = new ServerSocket(0, ArgumentReader.MAXIMUM_RANKS, ControlMessage.loopback());
    this.secret = secret;
    this.referee = referee;
  }

  int port() {
    return listener.getLocalPort();
  }

  void start() {
    Threads.start("accept", this::accept);
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private void accept() {
    try {
      while (true) {
        Socket socket = listener.accept();
        Threads.start("control", () -> serve(socket));
      }
    } catch (IOException e) {
      if (!listener.isClosed()) {
        referee.fail(1, "cannot accept a rank's connection: " + e.getMessage());
      }
    }
  }

  private void serve(Socket socket) {
    try (socket) {
      socket.setTcpNoDelay(true);
      socket.setSoTimeout(SECRET_TIMEOUT_MILLIS);
      DataInputStream in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
      if (!MessageDigest.isEqual(secret, in.readNBytes(secret.length))) {
        return;
      }
      socket.setSoTimeout(0);
      int rank = ControlMessage.read(in).number();
      boolean admitted = referee.join(rank);
      send(socket, new ControlMessage(Kind.JOIN, admitted ? 1 : 0));
      if (admitted) {
        ranks.put(rank, socket);
        try {
          while (true) {
            answer(rank, socket, ControlMessage.read(in));
          }
        } finally {
          referee.disconnect(rank);
        }
      }
    } catch (IOException gone) {
      // What that means for the job is decided when the process exits.
    }
  }

  private void answer(int rank, Socket socket, ControlMessage request) throws IOException {
    switch (request.kind()) {
      case PUT -> table.put(rank + " " + request.key(), request.text());
      case GET -> {
        String value = table.get(request.number() + " " + request.key());
        send(
            socket,
            value == null
                ? new ControlMessage(Kind.GET, 0)
                : new ControlMessage(Kind.GET, 1, "", value));
      }
      case BARRIER -> {
        if (referee.arrive(rank)) {
          for (Socket waiting : ranks.values()) {
            send(waiting, request);
          }
        }
      }
      case FINISH -> {
        referee.finish(rank);
        send(socket, request);
      }
      case ABORT -> referee.abort(rank, request.number(), request.text());
      case JOIN -> throw new IOException("rank " + rank + " joined twice");
    }
  }

  private static void send(Socket socket, ControlMessage message) {
    synchronized (socket) {
      try {
        socket.getOutputStream().write(message.toBytes());
      } catch (IOException gone) {
        // The thread that reads from this socket finds that out too.
      }
    }
  }
}
