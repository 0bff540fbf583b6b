package io.verbena.launcher.job;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.verbena.launcher.agent.Site;
import io.verbena.launcher.program.JobRequest;
import io.verbena.launcher.support.Pump;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.WritableByteChannel;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Carries the ranks' standard output and error to the launcher's. Any thread may call. */
final class JobOutput {
  private static final Duration PATIENCE = Duration.ofSeconds(2);
  private static final int SIGPIPE = 13;

  private final JobRequest request;
  private final LineMerger out;
  private final LineMerger error;
  private final Queue<Pump> pumps = new ConcurrentLinkedQueue<>();

  /** The channels are the same if both streams end in one place. */
  JobOutput(
      JobRequest request, WritableByteChannel out, WritableByteChannel error, Referee referee) {
    this.request = request;
    this.out = merger(out, "output", referee);
    this.error = error.equals(out) ? this.out : merger(error, "error", referee);
  }

  /** If both streams end in one place, one pipe a rank keeps their order and their lines whole. */
  boolean takesOnePipe() {
    return out == error && request.tagging() != JobRequest.Tagging.RANK_AND_STREAM;
  }

  void attach(int rank, int stream, InputStream pipe) {
    Pump.Sink sink = (stream == Site.OUT ? out : error).newSource(rank == request.inputRank());
    String tag = request.tagging().prefix(rank, stream == Site.ERROR);
    pumps.add(new Pump(pipe, tag.isEmpty() ? sink : new Tagger(tag, sink)));
  }

  /** Says something while the job runs, between the ranks' lines. It may wait for the reader. */
  void note(String message) throws InterruptedException {
    byte[] lines = inOwnVoice(message);
    LineMerger.Source source = error.newSource(false);
    source.write(lines, lines.length);
    source.end();
  }

  /** Call once the ranks are gone. */
  void drain() throws InterruptedException {
    Pump.drain(pumps);
    out.finish(new byte[0]);
    error.finish(new byte[0]);
  }

  void report(String message) {
    error.finish(inOwnVoice(message));
  }

  private static byte[] inOwnVoice(String message) {
    return ("verbena: " + message.stripTrailing() + "\n").getBytes(System.err.charset());
  }

  private static LineMerger merger(WritableByteChannel stream, String name, Referee referee) {
    return new LineMerger(
        stream,
        PATIENCE,
        failure -> {
          if ("Broken pipe".equals(failure.getMessage())) {
            referee.fail(Referee.SIGNALLED + SIGPIPE, "");
          } else {
            referee.fail(1, "cannot write standard " + name + ": " + failure.getMessage());
          }
        });
  }

  /** Puts a tag before each line. */
  private static final class Tagger implements Pump.Sink {
    private final byte[] tag;
    private final Pump.Sink sink;
    private boolean midLine;

    Tagger(String tag, Pump.Sink sink) {
      this.tag = tag.getBytes(US_ASCII);
      this.sink = sink;
    }

    @Override
    public void write(byte[] bytes, int count) throws IOException, InterruptedException {
      ByteArrayOutputStream tagged = new ByteArrayOutputStream();
      for (int start = 0, end = 1; end <= count; end++) {
        if (end == count || bytes[end - 1] == '\n') {
          tagged.write(tag, 0, midLine ? 0 : tag.length);
          tagged.write(bytes, start, end - start);
          midLine = bytes[end - 1] != '\n';
          start = end;
        }
      }
      sink.write(tagged.toByteArray(), tagged.size());
    }

    @Override
    public void end() {
      sink.end();
    }
  }
}
