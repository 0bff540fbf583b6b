package io.verbena.launcher;

import io.verbena.spi.Threads;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Carries the ranks' standard output and error to the launcher's. For the job's own thread. */
final class JobOutput {
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  /** How long a pipe may stay silent, after the job's end, before it is given up. */
  private static final Duration SILENCE = Duration.ofMillis(500);

  private static final int SIGPIPE = 13;

  private final boolean oneStream = isOneStream();
  private final LineMerger out;
  private final LineMerger error;
  private final List<Pump> pumps = new ArrayList<>();

  JobOutput(Referee referee) {
    out = merger(FileDescriptor.out, "output", referee);
    error = oneStream ? out : merger(FileDescriptor.err, "error", referee);
  }

  /** If both streams end in one place, one pipe a rank keeps their order and their lines whole. */
  void prepare(ProcessBuilder rank) {
    rank.redirectErrorStream(oneStream);
  }

  void attach(Process process, boolean readsInput) {
    pumps.add(new Pump(process.getInputStream(), out.newSource(readsInput)));
    if (!oneStream) {
      pumps.add(new Pump(process.getErrorStream(), error.newSource(readsInput)));
    }
  }

  /** Call once the ranks are gone. */
  void drain() throws InterruptedException {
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
    out.finish(new byte[0]);
    error.finish(new byte[0]);
  }

  void report(String message) {
    error.finish(("verbena: " + message.stripTrailing() + "\n").getBytes(System.err.charset()));
  }

  private static LineMerger merger(FileDescriptor stream, String name, Referee referee) {
    return new LineMerger(
        new FileOutputStream(stream).getChannel(),
        PATIENCE,
        failure -> {
          if ("Broken pipe".equals(failure.getMessage())) {
            referee.fail(Referee.SIGNALLED + SIGPIPE, "");
          } else {
            referee.fail(1, "cannot write standard " + name + ": " + failure.getMessage());
          }
        });
  }

  private static boolean isOneStream() {
    try {
      return Files.isSameFile(Path.of("/dev/stdout"), Path.of("/dev/stderr"));
    } catch (IOException unknown) {
      return false;
    }
  }

  private static final class Pump implements Runnable {
    private final InputStream pipe;
    private final LineMerger.Source source;
    private final Thread thread;
    private volatile long readingSince;
    private volatile boolean reading;

    Pump(InputStream pipe, LineMerger.Source source) {
      this.pipe = pipe;
      this.source = source;
      this.thread = Threads.start("output", this);
    }

    @Override
    public void run() {
      byte[] chunk = new byte[1 << 16];
      try (pipe) {
        for (int count; (count = read(chunk)) > 0; ) {
          source.write(chunk, count);
        }
      } catch (IOException | InterruptedException closed) {
        // There is no more to read either way.
      }
      source.end();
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
}
