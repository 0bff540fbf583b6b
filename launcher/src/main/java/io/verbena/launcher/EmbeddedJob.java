package io.verbena.launcher;

import io.verbena.launcher.agent.RankCommand;
import io.verbena.launcher.hosts.Placement;
import io.verbena.launcher.job.Job;
import io.verbena.launcher.job.Referee.Verdict;
import io.verbena.launcher.options.ArgumentReader;
import io.verbena.launcher.program.Dialect;
import io.verbena.launcher.program.JobRequest;
import io.verbena.launcher.program.OwnPaths;
import io.verbena.launcher.program.Program;
import io.verbena.spi.Settings;
import io.verbena.spi.Threads;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/**
 * A job of processes on this host, whose launcher is the calling JVM. It needs no installation, and
 * its ranks read no input. Any thread may call, and several may run at once.
 *
 * @param classPath what the ranks have before this JVM's own class path and modules
 */
public record EmbeddedJob(
    int ranks,
    Settings settings,
    List<String> jvmOptions,
    List<Path> classPath,
    String mainClass,
    List<String> arguments) {

  /**
   * What {@code verbena run} would have exited with and said. Immutable.
   *
   * @param message empty if there is nothing to say
   */
  public record Ending(int exitCode, String message) {}

  /** Throws {@link IllegalArgumentException} for a number of ranks that no job can have. */
  public EmbeddedJob {
    if (ranks < 1 || ranks > ArgumentReader.MAXIMUM_RANKS) {
      throw new IllegalArgumentException(
          "a job has 1 to " + ArgumentReader.MAXIMUM_RANKS + " ranks, not " + ranks);
    }
  }

  /**
   * Returns once the ranks are gone and their output is written. An interrupt ends the job with a
   * report on what the ranks are doing, and stays set.
   */
  public Ending run(OutputStream out, OutputStream error) throws IOException {
    Job job = new Job(request(), Channels.newChannel(out), Channels.newChannel(error));
    List<Path> path =
        Stream.concat(classPath.stream(), new OwnPaths().launcherJars().stream())
            .distinct()
            .toList();
    RankCommand command =
        new RankCommand(List.of(), false, "", jvmOptions, path, mainClass, Map.of(), null);
    FutureTask<Verdict> run = new FutureTask<>(() -> job.run(List.of(command), List.of()));
    Threads.join(Threads.start("launcher", run), () -> job.giveUp("the job was interrupted"));
    if (run.state() == Future.State.FAILED) {
      throw new IOException("cannot start the job: " + run.exceptionNow(), run.exceptionNow());
    }
    return new Ending(run.resultNow().exitCode(), run.resultNow().message());
  }

  private JobRequest request() {
    Program program =
        new Program(
            ranks,
            List.of(),
            null,
            jvmOptions,
            null,
            Program.Form.CLASS,
            mainClass,
            arguments,
            Map.of(),
            null);
    return Job.unattended(List.of(program), Placement.local(ranks), settings, Dialect.NONE);
  }
}
