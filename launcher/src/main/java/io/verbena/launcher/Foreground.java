package io.verbena.launcher;

import io.verbena.launcher.agent.HostPlan;
import io.verbena.launcher.agent.RankCommand;
import io.verbena.launcher.hosts.Host;
import io.verbena.launcher.job.Job;
import io.verbena.launcher.job.Profile;
import io.verbena.launcher.job.ProgramResolver;
import io.verbena.launcher.job.Referee.Verdict;
import io.verbena.launcher.program.Installation;
import io.verbena.launcher.program.JobRequest;
import io.verbena.launcher.program.Program;
import io.verbena.launcher.support.Quietly;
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
import org.jspecify.annotations.Nullable;

/** Runs a job with this process's streams, signals and exit code. For the main thread. */
final class Foreground {
  /** How long a signal to the launcher leaves it to clean up, should its output be stuck. */
  private static final Duration LAST_WORDS = Duration.ofMillis(1500);

  /** The same if it has a profile to write. */
  private static final Duration LAST_PAGE = Duration.ofSeconds(60);

  private final Job job;
  private final @Nullable Profile profile;
  private final CountDownLatch over = new CountDownLatch(1);
  private volatile boolean signalled;

  private Foreground(Job job, @Nullable Profile profile) {
    this.job = job;
    this.profile = profile;
    if (profile != null) {
      job.setProfile(profile);
    }
  }

  /**
   * Gives the job's exit code.
   *
   * @param page where its profile goes, if it is to have one
   */
  static int run(JobRequest request, Installation installation, @Nullable Path page)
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
    Profile profile = page == null ? null : new Profile(page, request, installation);
    return new Foreground(new Job(request, out, error), profile)
        .run(commands, installation.commonJars());
  }

  private int run(List<RankCommand> commands, List<Path> library)
      throws IOException, InterruptedException {
    Runtime.getRuntime().addShutdownHook(new Thread(this::onShutdown, "verbena-shutdown"));
    QuitSignal.handle(job::showState);
    Verdict verdict;
    try {
      verdict = job.run(commands, library);
      if (profile != null) {
        verdict = profile.finish(verdict);
      }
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
    Duration patience = profile == null ? LAST_WORDS : LAST_PAGE;
    Quietly.run(() -> over.await(patience.toNanos(), TimeUnit.NANOSECONDS));
  }

  private static boolean isOneStream() {
    try {
      return Files.isSameFile(Path.of("/dev/stdout"), Path.of("/dev/stderr"));
    } catch (IOException unknown) {
      return false;
    }
  }
}
