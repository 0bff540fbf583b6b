package io.verbena.launcher;

import io.verbena.launcher.Referee.Verdict;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Runs a job with this process's streams, signals and exit code. For the main thread. */
final class Foreground {
  /** How long a signal to the launcher leaves it to clean up, should its output be stuck. */
  private static final Duration LAST_WORDS = Duration.ofMillis(1500);

  private final Job job;
  private final CountDownLatch over = new CountDownLatch(1);
  private volatile boolean signalled;

  private Foreground(Job job) {
    this.job = job;
  }

  /** Gives the job's exit code. */
  static int run(JobRequest request, Installation installation)
      throws IOException, InterruptedException {
    List<RankCommand> commands = ProgramResolver.resolve(request, installation);
    if (request.programs().getFirst().form() == Program.Form.INFO) {
      // It looks from a JVM like a rank's, which has the transports' jars and may call native code.
      List<Integer> ranks = request.placement().ranksByHost().values().iterator().next();
      HostPlan plan = HostPlan.of(request, Host.LOCAL, ranks, commands, List.of(), Map.of(), false);
      return commands.getFirst().builder(plan).inheritIO().start().waitFor();
    }
    WritableByteChannel out = new FileOutputStream(FileDescriptor.out).getChannel();
    WritableByteChannel error =
        isOneStream() ? out : new FileOutputStream(FileDescriptor.err).getChannel();
    return new Foreground(new Job(request, out, error)).run(commands, installation.commonJars());
  }

  private int run(List<RankCommand> commands, List<Path> library)
      throws IOException, InterruptedException {
    Runtime.getRuntime().addShutdownHook(new Thread(this::onShutdown, "verbena-shutdown"));
    QuitSignal.handle(job::showState);
    Verdict verdict;
    try {
      verdict = job.run(commands, library);
      if (!verdict.message().isEmpty()) {
        job.report(verdict.message());
      }
    } finally {
      over.countDown();
    }
    if (signalled) {
      // The JVM is about to exit with the signal's own code.
      Thread.sleep(LAST_WORDS);
    }
    return verdict.exitCode();
  }

  private void onShutdown() {
    signalled = true;
    job.interrupt();
    Quietly.run(() -> over.await(LAST_WORDS.toNanos(), TimeUnit.NANOSECONDS));
  }

  private static boolean isOneStream() {
    try {
      return Files.isSameFile(Path.of("/dev/stdout"), Path.of("/dev/stderr"));
    } catch (IOException unknown) {
      return false;
    }
  }
}
