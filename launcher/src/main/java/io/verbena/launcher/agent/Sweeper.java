package io.verbena.launcher.agent;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.verbena.launcher.rank.JobVariables;
import io.verbena.launcher.support.CacheFolder;
import io.verbena.spi.Secrets;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A shell that kills whatever is left of the job once its pipe from this process closes, as it does
 * even when this process is killed. It is told of the ranks, and finds the processes that they
 * started by the job's id in their environment. Any thread may call.
 */
public final class Sweeper {
  private static final String SHELL = "/bin/sh";

  private static final String SCRIPT =
      """
      trap '' HUP INT QUIT TERM
      ranks=' '
      while read -r event pid; do
        case $event in
          started) ranks="$ranks$pid " ;;
          exited) ranks="${ranks%% $pid *} ${ranks#* $pid }" ;;
        esac
      done
      kill -KILL $ranks
      for pass in 1 2 3 4 5; do
        found=$(grep -lsF "$1" /proc/[0-9]*/environ)
        [ -n "$found" ] || break
        for file in $found; do
          file=${file#/proc/}
          kill -KILL "${file%/environ}"
        done
      done
      [ -z "$2" ] || rm -rf -- "$2"
      """;

  private static final int ID_BYTES = 16;

  private final String id = Secrets.randomHex(ID_BYTES);

  /** Windows has no shell. There, ranks that have joined still end with their launcher. */
  private final @Nullable Process shell;

  private final @Nullable Path folder;

  /**
   * @param folder a temporary one, to be deleted last
   */
  public Sweeper(@Nullable Path folder) throws IOException {
    this.folder = folder;
    ProcessBuilder builder =
        new ProcessBuilder(
                SHELL,
                "-c",
                SCRIPT,
                "verbena-sweeper",
                JobVariables.ID + "=" + id,
                Objects.toString(folder, ""))
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.DISCARD);
    // If this job runs inside another, the outer sweeper must leave this one to do its work.
    builder.environment().remove(JobVariables.ID);
    shell = new File(SHELL).canExecute() ? builder.start() : null;
  }

  /** The value of {@link JobVariables#ID} that marks a process to be swept. */
  String id() {
    return id;
  }

  public void started(Process rank) {
    tell("started " + rank.pid());
  }

  /** From now on the id may be another process's. */
  public void exited(Process rank) {
    tell("exited " + rank.pid());
  }

  public void sweep() throws InterruptedException {
    if (shell != null) {
      try {
        shell.getOutputStream().close();
      } catch (IOException gone) {
        // Somebody killed it, and the launcher has stopped the ranks itself.
      }
      shell.waitFor(1, TimeUnit.SECONDS);
    }
    if (folder != null) {
      CacheFolder.delete(folder.toFile());
    }
  }

  private synchronized void tell(String line) {
    if (shell != null) {
      try {
        shell.getOutputStream().write((line + "\n").getBytes(US_ASCII));
        shell.getOutputStream().flush();
      } catch (IOException gone) {
        // The job can do without it.
      }
    }
  }
}
