package io.verbena.launcher.spawn;

import static io.verbena.launcher.rank.ControlMessage.ALL;

import io.verbena.launcher.agent.RankCommand;
import io.verbena.launcher.agent.Site;
import io.verbena.launcher.job.Job;
import io.verbena.launcher.job.ProgramResolver;
import io.verbena.launcher.job.Referee.Verdict;
import io.verbena.launcher.program.Installation;
import io.verbena.launcher.program.JobRequest;
import io.verbena.launcher.rank.ControlMessage;
import io.verbena.launcher.rank.ControlMessage.Kind;
import io.verbena.launcher.support.LaunchException;
import io.verbena.launcher.support.Quietly;
import io.verbena.launcher.support.Words;
import io.verbena.spi.Threads;
import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.List;

/**
 * The launcher of a spawned job. Its standard input brings the request, and ends with the parent
 * rank. Its standard output carries the job's output, and then its verdict. For the main thread.
 */
public final class SpawnLauncher {
  private final InputStream in = new FileInputStream(FileDescriptor.in);
  private final OutputStream out = new FileOutputStream(FileDescriptor.out);

  private SpawnLauncher() {}

  public static void main(String[] arguments) throws InterruptedException {
    SpawnLauncher launcher = new SpawnLauncher();
    Verdict verdict;
    try {
      verdict = launcher.run();
    } catch (IOException | RuntimeException e) {
      verdict = new Verdict(1, LaunchException.causeOf(e));
    }
    ControlMessage last = new ControlMessage(Kind.EXIT, ALL, verdict.exitCode(), verdict.message());
    Quietly.run(() -> launcher.send(last));
    System.exit(0);
  }

  private Verdict run() throws IOException, InterruptedException {
    SpawnRequest spawn =
        SpawnRequest.read(new Words.Reader(ControlMessage.read(new DataInputStream(in)).data()));
    Installation installation = Installation.ofThisLauncher();
    JobRequest request = spawn.toJob(installation);
    List<RankCommand> commands = ProgramResolver.resolve(request, installation);
    Job job = new Job(request, channel(Site.OUT), channel(Site.ERROR));
    job.setParentPort(spawn.parentPort());
    Threads.start(
        "parent",
        () -> {
          Quietly.run(in::read);
          job.interrupt();
        });
    return job.run(commands, installation.commonJars());
  }

  private synchronized void send(ControlMessage message) throws IOException {
    out.write(message.toBytes());
  }

  /** One write is one message, so that the parent's own lines come only between whole ones. */
  private WritableByteChannel channel(int stream) {
    return new WritableByteChannel() {
      @Override
      public int write(ByteBuffer lines) throws IOException {
        byte[] piece = new byte[lines.remaining()];
        lines.get(piece);
        send(new ControlMessage(Kind.STREAM, ALL, stream, "", piece));
        return piece.length;
      }

      @Override
      public boolean isOpen() {
        return true;
      }

      @Override
      public void close() {}
    };
  }
}
