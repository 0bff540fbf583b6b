package io.verbena.launcher.rank;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Requests and replies of PMI-1: lines of {@code name=value} fields. Any thread may call.
 *
 * <p>The protocol has one request at a time, and so has this, but for one case that would otherwise
 * deadlock: a request while another thread waits in the barrier. Hydra and Slurm answer it at once.
 */
final class PmiLine {
  /** Servers write 1,024 bytes at most. */
  static final int LONGEST_LINE = 8192;

  private static final String BARRIER_REPLY = "barrier_out";

  private final ByteChannel channel;
  private final ByteBuffer input = ByteBuffer.allocate(LONGEST_LINE);
  private final Object asking = new Object();
  private final Object meeting = new Object();
  private final Object writing = new Object();

  /** Guards what follows. Whichever thread waits for a reply reads for the other too. */
  private final ReentrantLock lock = new ReentrantLock();

  private final Condition changed = lock.newCondition();
  private final Map<Boolean, Map<String, String>> replies = new HashMap<>();
  private boolean isBeingRead;
  private @Nullable IOException failure;

  PmiLine(ByteChannel channel) {
    this.channel = channel;
  }

  /** Gives the fields of a reply that reports success. */
  Map<String, String> ask(String request, String replyName) throws IOException {
    Map<String, String> reply = askLeniently(request, replyName);
    if (!isSuccess(reply)) {
      throw new IOException("it refused '" + shown(request) + "' with " + shown(reply.toString()));
    }
    return reply;
  }

  Map<String, String> askLeniently(String request, String replyName) throws IOException {
    boolean isBarrier = replyName.equals(BARRIER_REPLY);
    synchronized (isBarrier ? meeting : asking) {
      send(request);
      Map<String, String> reply = await(isBarrier);
      if (!replyName.equals(reply.get("cmd"))) {
        throw new IOException(
            "it answered '" + shown(request) + "' with " + shown(reply.toString()));
      }
      return reply;
    }
  }

  void barrier() throws IOException {
    ask("barrier_in", BARRIER_REPLY);
  }

  static boolean isSuccess(Map<String, String> reply) {
    return reply.getOrDefault("rc", "0").equals("0");
  }

  /** In one write, since Slurm takes whatever one read gives it for one request. */
  void send(String request) throws IOException {
    ByteBuffer line = ByteBuffer.wrap(("cmd=" + request + "\n").getBytes(ISO_8859_1));
    synchronized (writing) {
      if (!channel.isOpen()) {
        throw new IOException("the rank has finished");
      }
      while (line.hasRemaining()) {
        channel.write(line);
      }
    }
  }

  void close() throws IOException {
    synchronized (writing) {
      channel.close();
    }
  }

  private Map<String, String> await(boolean isBarrier) throws IOException {
    lock.lock();
    try {
      while (true) {
        Map<String, String> reply = replies.remove(isBarrier);
        if (reply != null) {
          return reply;
        } else if (failure != null) {
          throw new IOException(failure.getMessage(), failure);
        } else if (isBeingRead) {
          changed.awaitUninterruptibly();
        } else {
          readForAll();
        }
      }
    } finally {
      lock.unlock();
    }
  }

  private void readForAll() {
    isBeingRead = true;
    try {
      Map<String, String> reply = readUnlocked();
      if (replies.put(BARRIER_REPLY.equals(reply.get("cmd")), reply) != null) {
        throw new IOException("it sent " + shown(reply.toString()) + " unasked");
      }
    } catch (IOException e) {
      failure = e;
    } finally {
      isBeingRead = false;
      changed.signalAll();
    }
  }

  @SuppressWarnings("LockNotBeforeTry") // It gives up a lock that its caller holds.
  private Map<String, String> readUnlocked() throws IOException {
    lock.unlock();
    try {
      Map<String, String> fields = new HashMap<>();
      for (String field : readLine().split(" ", -1)) {
        String[] parts = field.split("=", 2);
        if (parts.length == 2) {
          fields.put(parts[0], parts[1]);
        }
      }
      return fields;
    } finally {
      lock.lock();
    }
  }

  private String readLine() throws IOException {
    for (int end = 0; true; end++) {
      if (end == LONGEST_LINE) {
        throw new IOException("it sent a line of more than " + LONGEST_LINE + " bytes");
      }
      while (end == input.position()) {
        if (channel.read(input) < 0) {
          throw new IOException("it closed the connection");
        }
      }
      if (input.get(end) == '\n') {
        input.flip().position(end + 1);
        String line = new String(input.array(), 0, end, ISO_8859_1);
        input.compact();
        return line;
      }
    }
  }

  private static String shown(String text) {
    return text.substring(0, Math.min(text.length(), 120)).replaceAll("\\p{C}", "?");
  }
}
