package io.verbena.launcher.remote;

import io.verbena.launcher.rank.ControlMessage;
import io.verbena.launcher.rank.ControlMessage.Kind;
import io.verbena.launcher.support.Quietly;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One end of the line between the launcher and an agent on another host. Sending never waits, and
 * both ends send a sign of life each second. One thread receives, and any may call the rest.
 */
public final class Wire {
  /** The other end is lost if not one byte comes for so long. */
  public static final int SILENT_SECONDS = 20;

  private static final int QUEUED_BYTES = 1 << 20;

  private final DataInputStream in;
  private final OutputStream out;
  private final Queue<byte[]> queue = new ArrayDeque<>();

  /** Counted, not read from a clock, so that a pause of this process is not the other's silence. */
  private final AtomicInteger silentSeconds = new AtomicInteger();

  private volatile boolean receiving;
  private long queuedBytes;
  private boolean closed;

  public Wire(InputStream input, OutputStream out, Runnable onSilence) {
    InputStream watched =
        new FilterInputStream(input) {
          @Override
          public int read(byte[] bytes, int offset, int length) throws IOException {
            int count = super.read(bytes, offset, length);
            silentSeconds.set(0);
            return count;
          }
        };
    this.in = new DataInputStream(new BufferedInputStream(watched));
    this.out = out;
    Quietly.start("wire", this::write);
    Quietly.start("beat", () -> beat(onSilence));
  }

  public ControlMessage receive() throws IOException {
    receiving = true;
    try {
      while (true) {
        ControlMessage message = ControlMessage.read(in);
        if (message.kind() != Kind.BEAT) {
          return message;
        }
      }
    } finally {
      receiving = false;
    }
  }

  public synchronized void send(ControlMessage message) {
    if (!closed) {
      byte[] bytes = message.toBytes();
      queue.add(bytes);
      queuedBytes += bytes.length;
      notifyAll();
    }
  }

  /** For a sender that nothing else holds back. */
  synchronized void sendWhenRoom(ControlMessage message) throws IOException, InterruptedException {
    while (queuedBytes > QUEUED_BYTES && !closed) {
      wait();
    }
    if (closed) {
      throw new IOException("the line is closed");
    }
    send(message);
  }

  /** What is queued still leaves, and then the stream is closed. */
  public synchronized void close() {
    closed = true;
    notifyAll();
  }

  private void write() throws IOException, InterruptedException {
    try (out) {
      for (byte[] bytes; (bytes = next()) != null; ) {
        out.write(bytes);
        out.flush();
      }
    } finally {
      close();
    }
  }

  private synchronized byte @Nullable [] next() throws InterruptedException {
    while (queue.isEmpty() && !closed) {
      wait();
    }
    byte[] bytes = queue.poll();
    queuedBytes -= bytes == null ? 0 : bytes.length;
    notifyAll();
    return bytes;
  }

  private void beat(Runnable onSilence) throws InterruptedException {
    while (!receiving || silentSeconds.incrementAndGet() <= SILENT_SECONDS) {
      send(new ControlMessage(Kind.BEAT, ControlMessage.ALL, 0));
      Thread.sleep(1000);
    }
    onSilence.run();
  }
}
