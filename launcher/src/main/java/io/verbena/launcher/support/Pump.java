package io.verbena.launcher.support;

import io.verbena.spi.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;

/** A thread that empties a pipe into a sink, and waits while the sink does. Any thread may call. */
public final class Pump implements Runnable {
  /** Where one stream's bytes go. One thread at a time calls. */
  public interface Sink {
    void write(byte[] bytes, int count) throws IOException, InterruptedException;

    void end();
  }

  public static final int CHUNK_BYTES = 1 << 16;

  /** How long a pipe may stay silent, after the job's end, before it is given up. */
  private static final Duration SILENCE = Duration.ofMillis(500);

  private final InputStream pipe;
  private final Sink sink;
  private final Thread thread;
  private volatile long readingSince;
  private volatile boolean reading;

  public Pump(InputStream pipe, Sink sink) {
    this.pipe = pipe;
    this.sink = sink;
    this.thread = Threads.start("output", this);
  }

  /** Call once the writers are gone. */
  public static void drain(Iterable<Pump> pumps) throws InterruptedException {
    long start = System.nanoTime();
    for (Pump pump : pumps) {
      // A process that slipped out of the job may hold the pipe open for ever.
      while (!pump.thread.join(Duration.ofMillis(50))) {
        if (pump.reading
            && System.nanoTime() - Math.max(start, pump.readingSince) > SILENCE.toNanos()) {
          break;
        }
      }
    }
  }

  public void interrupt() {
    thread.interrupt();
  }

  @Override
  public void run() {
    byte[] chunk = new byte[CHUNK_BYTES];
    try (pipe) {
      for (int count; (count = read(chunk)) > 0; ) {
        sink.write(chunk, count);
      }
    } catch (IOException | InterruptedException closed) {
      // There is no more to pass on either way.
    }
    sink.end();
  }

  private int read(byte[] chunk) throws IOException {
    readingSince = System.nanoTime();
    reading = true;
    try {
      return pipe.read(chunk);
    } finally {
      reading = false;
    }
  }
}
