package io.verbena.launcher.remote;

import io.verbena.launcher.agent.Sweeper;
import io.verbena.launcher.hosts.Host;
import io.verbena.launcher.hosts.Placement;
import io.verbena.launcher.support.LaunchException;
import io.verbena.launcher.support.Quietly;
import io.verbena.linux.Linux;
import io.verbena.spi.Setting;
import io.verbena.spi.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** How a job reaches its other hosts, and what it works out once for all. Any thread may call. */
public final class Cluster {
  /** Every login shell reads this alike. All else goes through the shell's standard input. */
  private static final String SHELL = "/bin/sh";

  private static final List<String> SSH_OPTIONS =
      List.of("-T", "-x", "-oBatchMode=yes", "-oConnectTimeout=15");

  /** One task that has all of the allocation on its node, beside any other steps. */
  private static final List<String> SRUN =
      List.of(
          "srun",
          "--nodes=1",
          "--ntasks=1",
          "--ntasks-per-node=1",
          "--overlap",
          "--whole",
          "--cpu-bind=none",
          "--mpi=none",
          "--export=ALL",
          "--job-name=verbena",
          "--quiet");

  /** With these, {@code srun} would change or divert the agent's line. */
  private static final List<String> SRUN_VARIABLES =
      List.of(
          "SLURM_LABELIO",
          "SLURM_UNBUFFEREDIO",
          "SLURM_STDINMODE",
          "SLURM_STDOUTMODE",
          "SLURM_STDERRMODE",
          "SRUN_INPUT",
          "SRUN_OUTPUT",
          "SRUN_ERROR");

  private final Placement.Starter starter;
  private final List<String> ssh;
  private final Consumer<String> notes;
  private final Sweeper sweeper = new Sweeper(null);
  private final Map<Path, Parcel> parcels = new ConcurrentHashMap<>();
  private final Set<Path> warnedOf = ConcurrentHashMap.newKeySet();

  public Cluster(Placement.Starter starter, Settings settings, Consumer<String> notes)
      throws IOException {
    this.starter = starter;
    this.notes = notes;
    String command = settings.get(Setting.SSH);
    this.ssh = command.equals(Setting.AUTO) ? List.of("ssh") : wordsOf(command);
  }

  /** Starts the command whose standard streams are those of a shell on that host. */
  public Process openShell(Host host) throws IOException {
    // In a session of its own it can ask for no password, and outlives the terminal's signals.
    List<String> words = new ArrayList<>(Linux.isAvailable() ? List.of("setsid") : List.of());
    if (starter == Placement.Starter.SRUN) {
      words.addAll(SRUN);
      words.add("--nodelist=" + host.name());
    } else {
      words.addAll(sshTo(host));
    }
    words.add(SHELL);
    ProcessBuilder builder = new ProcessBuilder(words);
    SRUN_VARIABLES.forEach(builder.environment()::remove);
    Process process = builder.start();
    sweeper.started(process);
    Quietly.start(
        "exit",
        () -> {
          process.waitFor();
          sweeper.exited(process);
        });
    return process;
  }

  Parcel parcelOf(Path path) {
    return parcels.computeIfAbsent(path, Parcel::of);
  }

  void warnIfIncomplete(Path path) {
    if (parcelOf(path).lacksResources() && warnedOf.add(path)) {
      notes.accept(
          "other hosts get only the classes in %s, since it holds over %d other files or %d MiB"
              .formatted(path, Parcel.MOST_RESOURCES, Parcel.MOST_RESOURCE_BYTES >> 20));
    }
  }

  /** Kills the commands that still run. */
  public void close() throws InterruptedException {
    sweeper.sweep();
  }

  /** The user's options come first, and ssh keeps the first value that it is given. */
  private List<String> sshTo(Host host) {
    List<String> words = new ArrayList<>(ssh);
    if (Path.of(ssh.getFirst()).endsWith("ssh")) {
      words.addAll(SSH_OPTIONS);
    }
    if (host.user() != null) {
      words.addAll(List.of("-l", host.user()));
    }
    if (host.port() != 0) {
      words.addAll(List.of("-p", Integer.toString(host.port())));
    }
    words.add(host.name());
    return words;
  }

  /** Apart at white space outside quotes. Nothing is expanded. */
  static List<String> wordsOf(String command) {
    List<String> words = new ArrayList<>();
    StringBuilder word = new StringBuilder();
    boolean inWord = false;
    char quote = 0;
    for (char letter : (command + " ").toCharArray()) {
      if (quote == 0 && Character.isWhitespace(letter)) {
        if (inWord) {
          words.add(word.toString());
        }
        word.setLength(0);
        inWord = false;
        continue;
      }
      inWord = true;
      if (letter == quote || (quote == 0 && (letter == '"' || letter == '\''))) {
        quote = quote == 0 ? letter : 0;
      } else {
        word.append(letter);
      }
    }
    if (quote != 0) {
      throw LaunchException.usage("the ssh command lacks a closing " + quote + ": " + command);
    }
    return words;
  }
}
