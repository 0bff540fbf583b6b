package io.verbena.launcher.rank;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.verbena.launcher.rank.ControlMessage.Kind;
import io.verbena.spi.ProcessManager;
import io.verbena.spi.Threads;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.util.ArrayDeque;
import java.util.EnumMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A rank's connection to its launcher, through its host's agent. One thread reads all replies, so
 * that no caller waits behind another, and ends the rank if the launcher goes away. Any thread may
 * call.
 */
final class LauncherLink implements ProcessManager, Runnable {
  /** In a flood of strangers, the agent may drop a connection before it has read the secret. */
  private static final int ATTEMPTS = 5;

  private final Socket socket;
  private final DataInputStream in;
  private final byte[] secret;
  private final int rank;
  private final int size;
  private final Binding binding;

  /** Replies of one kind come in the order of their requests. */
  private final Map<Kind, Queue<CompletableFuture<ControlMessage>>> awaited =
      new EnumMap<>(Kind.class);

  private final Object sending = new Object();
  private final Notices notices = new Notices(this);
  private boolean isFirstJoin;
  private boolean finished;

  private LauncherLink(Socket socket, byte[] secret, int rank, int size, Binding binding)
      throws IOException {
    this.socket = socket;
    this.in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    this.secret = secret;
    this.rank = rank;
    this.size = size;
    this.binding = binding;
  }

  static LauncherLink join(int port, byte[] secret, int rank, int size, Binding binding)
      throws IOException {
    int pid = (int) ProcessHandle.current().pid();
    for (int attempt = 1; ; attempt++) {
      Socket socket = new Socket(Proxy.NO_PROXY);
      try {
        socket.connect(new InetSocketAddress(ControlMessage.loopback(), port));
        socket.setTcpNoDelay(true);
        socket.getOutputStream().write(secret);
        LauncherLink link = new LauncherLink(socket, secret, rank, size, binding);
        link.write(new ControlMessage(Kind.JOIN, rank, pid, ControlMessage.version()));
        int admission = ControlMessage.read(link.in).number();
        if (admission > 0) {
          link.isFirstJoin = admission == 1;
          Threads.start("control", link);
          return link;
        }
      } catch (IOException e) {
        socket.close();
        if (attempt == ATTEMPTS) {
          throw e;
        }
        continue;
      }
      socket.close();
      throw new IOException("it has joined before, and must finish before it joins again");
    }
  }

  @Override
  public int rank() {
    return rank;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public byte[] secret() {
    return secret.clone();
  }

  @Override
  public boolean spansHosts() {
    return Integer.parseInt(System.getenv(JobVariables.HOSTS)) > 1;
  }

  @Override
  public boolean isDebugged() {
    return System.getenv(JobVariables.DEBUGGED) != null;
  }

  @Override
  public int programNumber() {
    return Integer.parseInt(System.getenv(JobVariables.PROGRAM));
  }

  @Override
  public int universeSize() {
    return Integer.parseInt(System.getenv(JobVariables.SLOTS));
  }

  @Override
  public @Nullable String parentPort() {
    return isFirstJoin ? System.getenv(JobVariables.PARENT) : null;
  }

  @Override
  public void listen(Listener listener) {
    notices.listen(listener);
  }

  @Override
  public boolean reportStall() {
    send(new ControlMessage(Kind.STALL, rank, 0));
    return true;
  }

  @Override
  public void put(String key, String value) {
    send(new ControlMessage(Kind.PUT, rank, 0, key, value.getBytes(UTF_8)));
  }

  @Override
  public @Nullable String get(int rank, String key) {
    ControlMessage reply = ask(new ControlMessage(Kind.GET, this.rank, rank, key, new byte[0]));
    return reply.number() == 0 ? null : reply.text();
  }

  @Override
  public void barrier() {
    ask(new ControlMessage(Kind.BARRIER, rank, 0));
    notices.awaitLosses();
  }

  @Override
  public void bindCallingThread() {
    binding.bindCallingThread();
  }

  @Override
  public void finish() {
    binding.release();
    ask(new ControlMessage(Kind.FINISH, rank, 0));
  }

  /** Waits to be ended by the launcher: peers that saw this rank go would report that instead. */
  @Override
  public void abort(int exitCode, String message) {
    send(new ControlMessage(Kind.ABORT, rank, exitCode, message));
    System.out.flush();
    System.err.flush();
    while (true) {
      Thread.interrupted();
      LockSupport.park();
    }
  }

  /** Ends with the rank's part in the job: a JVM's exit waits 300 ms for a thread in a read. */
  @Override
  public void run() {
    try {
      for (boolean last = false; !last; ) {
        ControlMessage reply = ControlMessage.read(in);
        last = reply.kind() == Kind.FINISH;
        if (reply.kind() == Kind.DESCRIBE) {
          notices.describe(reply.number());
        } else if (reply.kind() == Kind.LOST) {
          notices.announce(reply);
        } else {
          synchronized (awaited) {
            awaiting(reply.kind()).remove().complete(reply);
          }
        }
      }
    } catch (IOException launcherGone) {
      Runtime.getRuntime().halt(1);
    }
  }

  private ControlMessage ask(ControlMessage request) {
    CompletableFuture<ControlMessage> reply = new CompletableFuture<>();
    synchronized (sending) {
      if (finished) {
        throw new UncheckedIOException(new IOException("rank " + rank + " has finished"));
      }
      finished = request.kind() == Kind.FINISH;
      synchronized (awaited) {
        awaiting(request.kind()).add(reply);
      }
      send(request);
    }
    return reply.join();
  }

  private Queue<CompletableFuture<ControlMessage>> awaiting(Kind kind) {
    Queue<CompletableFuture<ControlMessage>> queue = awaited.get(kind);
    if (queue == null) {
      queue = new ArrayDeque<>();
      awaited.put(kind, queue);
    }
    return queue;
  }

  /** Once the rank has finished, and has a newer link. */
  void close() throws IOException {
    socket.close();
  }

  void send(ControlMessage message) {
    try {
      write(message);
    } catch (IOException e) {
      throw new UncheckedIOException("rank " + rank + " has lost its launcher", e);
    }
  }

  private void write(ControlMessage message) throws IOException {
    synchronized (sending) {
      socket.getOutputStream().write(message.toBytes());
    }
  }
}
