package io.verbena.launcher.spawn;

import io.verbena.launcher.agent.RankCommand;
import io.verbena.launcher.agent.Site;
import io.verbena.launcher.hosts.Host;
import io.verbena.launcher.program.ClassPath;
import io.verbena.launcher.program.Installation;
import io.verbena.launcher.program.ModulePath;
import io.verbena.launcher.rank.ControlMessage;
import io.verbena.launcher.rank.ControlMessage.Kind;
import io.verbena.launcher.support.LaunchException;
import io.verbena.launcher.support.Quietly;
import io.verbena.launcher.support.Words;
import io.verbena.linux.Affinity;
import io.verbena.linux.Linux;
import io.verbena.spi.Settings;
import io.verbena.spi.Spawner;
import io.verbena.spi.Threads;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Spawns a job through a {@link SpawnLauncher}, in a JVM of its own: the children then do not
 * depend on the parent's heap, pauses or signals. Any thread may call.
 */
public final class JobSpawner implements Spawner {
  /** Its standard output is its line to the parent, so the JVM must print nothing there. */
  private static final List<String> OPTIONS =
      List.of(
          "-XX:TieredStopAtLevel=1",
          "-XX:-UsePerfData",
          "-Xmn8m",
          "-Xlog:disable",
          "-XX:+DisplayVMOutputToStderr");

  /** For {@link java.util.ServiceLoader}. */
  public JobSpawner() {}

  @Override
  public boolean leavesHost(List<Command> commands) {
    try {
      return !SpawnRequest.place(commands).ranksByHost().keySet().stream().allMatch(Host::isLocal);
    } catch (LaunchException | IllegalArgumentException badHint) {
      // The spawn itself fails with the cause.
      return false;
    }
  }

  @Override
  public CompletableFuture<?> spawn(List<Command> commands, String parentPort, Settings settings) {
    SpawnRequest request =
        new SpawnRequest(
            commands, parentPort, settings, ClassPath.ofThisJvm(), ModulePath.optionsOfThisJvm());
    CompletableFuture<Boolean> job = new CompletableFuture<>();
    Threads.start(
        "spawn",
        () -> {
          try {
            supervise(request, job);
          } catch (IOException | RuntimeException e) {
            job.completeExceptionally(
                new IOException("the launcher of the spawned job is lost: " + e, e));
          }
        });
    return job;
  }

  private static void supervise(SpawnRequest request, CompletableFuture<Boolean> job)
      throws IOException {
    if (Linux.isAvailable()) {
      // A bound thread may have started this one. The process's first thread is never bound.
      Affinity.set(Affinity.callingThread(), Affinity.get(ProcessHandle.current().pid()));
    }
    Process launcher = new ProcessBuilder(command()).redirectError(Redirect.INHERIT).start();
    try (OutputStream lifeline = launcher.getOutputStream();
        DataInputStream in = new DataInputStream(launcher.getInputStream())) {
      Words.Writer out = new Words.Writer();
      request.write(out);
      lifeline.write(
          new ControlMessage(Kind.PLAN, ControlMessage.ALL, 0, "", out.toBytes()).toBytes());
      lifeline.flush();
      var _ = job.whenComplete((_, _) -> Quietly.close(lifeline));
      ControlMessage message = ControlMessage.read(in);
      for (; message.kind() == Kind.STREAM; message = ControlMessage.read(in)) {
        PrintStream stream = message.number() == Site.OUT ? System.out : System.err;
        stream.write(message.data());
        stream.flush();
      }
      if (message.number() == 0) {
        job.complete(true);
      } else {
        job.completeExceptionally(new IOException(message.text()));
      }
    }
  }

  private static List<String> command() {
    List<Path> classPath = Installation.ofThisLauncher().launcherJars();
    List<String> command = new ArrayList<>(List.of(RankCommand.ownJava().toString()));
    command.addAll(OPTIONS);
    command.addAll(List.of("-cp", ClassPath.format(classPath), SpawnLauncher.class.getName()));
    return command;
  }
}
