package io.verbena.launcher.remote;

import io.verbena.launcher.rank.ControlMessage;
import io.verbena.launcher.rank.ControlMessage.Kind;
import io.verbena.launcher.support.Pump;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;

/**
 * Ranks' standard streams over a {@link Wire}. Each may have only a few pieces under way, so one
 * that nobody reads holds up its writer, as a pipe would, and never the wire. Any thread may call.
 */
public final class Streams {
  public static final int INPUT = 0;

  private static final int PIECES_UNDER_WAY = 4;
  private static final byte[] END = {};

  private final Wire wire;
  private final Map<Integer, Semaphore> credits = new ConcurrentHashMap<>();
  private final Map<Integer, Incoming> incoming = new ConcurrentHashMap<>();

  public Streams(Wire wire) {
    this.wire = wire;
  }

  /** Sends all that the pipe gives. */
  public Pump send(int rank, int stream, InputStream pipe) {
    Semaphore credit = new Semaphore(PIECES_UNDER_WAY);
    credits.put(keyOf(rank, stream), credit);
    return new Pump(
        pipe,
        new Pump.Sink() {
          @Override
          public void write(byte[] bytes, int count) throws InterruptedException {
            credit.acquire();
            wire.send(
                new ControlMessage(Kind.STREAM, rank, stream, "", Arrays.copyOf(bytes, count)));
          }

          @Override
          public void end() {
            wire.send(new ControlMessage(Kind.STREAM, rank, stream));
          }
        });
  }

  public boolean isReceived(int rank, int stream) {
    return incoming.containsKey(keyOf(rank, stream));
  }

  /** Call before the stream's first piece is heard. */
  public InputStream receive(int rank, int stream) {
    Incoming pipe = new Incoming(new ControlMessage(Kind.TAKEN, rank, stream));
    incoming.put(keyOf(rank, stream), pipe);
    return pipe;
  }

  /** Takes a STREAM or a TAKEN. */
  public void hear(ControlMessage message) {
    int key = keyOf(message.rank(), message.number());
    Incoming pipe = incoming.get(key);
    Semaphore credit = credits.get(key);
    if (pipe != null) {
      pipe.pieces.add(message.data());
    } else if (credit != null) {
      credit.release();
    }
  }

  /** Ends the streams that come in, after what has arrived of them. */
  public void end() {
    incoming.values().forEach(pipe -> pipe.pieces.add(END));
  }

  private static int keyOf(int rank, int stream) {
    return rank * 3 + stream;
  }

  private final class Incoming extends InputStream {
    private final BlockingQueue<byte[]> pieces = new LinkedBlockingQueue<>();
    private final ControlMessage taken;
    private ByteBuffer piece = ByteBuffer.allocate(0);
    private boolean ended;

    Incoming(ControlMessage taken) {
      this.taken = taken;
    }

    @Override
    public int read() throws IOException {
      return hasMore() ? piece.get() & 0xff : -1;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      if (!hasMore()) {
        return -1;
      }
      int count = Math.min(length, piece.remaining());
      piece.get(bytes, offset, count);
      return count;
    }

    private boolean hasMore() throws IOException {
      if (!ended && !piece.hasRemaining()) {
        try {
          piece = ByteBuffer.wrap(pieces.take());
        } catch (InterruptedException e) {
          throw new InterruptedIOException();
        }
        ended = !piece.hasRemaining();
        wire.send(taken);
      }
      return !ended;
    }
  }
}
