package io.verbena.launcher.job;

import io.verbena.launcher.agent.HostPlan;
import io.verbena.launcher.agent.Site;
import io.verbena.launcher.hosts.Host;
import io.verbena.launcher.rank.ControlMessage;
import io.verbena.launcher.rank.ControlMessage.Kind;
import io.verbena.launcher.remote.Cluster;
import io.verbena.launcher.remote.ForegroundInput;
import io.verbena.launcher.remote.Login;
import io.verbena.launcher.remote.Shipper;
import io.verbena.launcher.remote.Streams;
import io.verbena.launcher.remote.Wire;
import io.verbena.launcher.support.LaunchException;
import io.verbena.launcher.support.Pump;
import io.verbena.launcher.support.Quietly;
import io.verbena.spi.Threads;
import java.io.EOFException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An agent on another host, at the far end of the standard streams of {@code ssh} or {@code srun}.
 * Any thread may call.
 */
final class RemoteSite implements Site {
  /** From the start of the command to the agent's greeting. */
  private static final Duration LOGIN = Duration.ofSeconds(60);

  /** How long the command has to exit, and to say why, once its part is over. */
  private static final Duration PARTING = Duration.ofMillis(500);

  private static final int LAST_CHARACTERS = 1000;

  private final Host host;
  private final HostPlan plan;
  private final Cluster cluster;
  private final Launcher launcher;
  private final Referee referee;
  private final CountDownLatch greeted = new CountDownLatch(1);
  private final CountDownLatch over = new CountDownLatch(1);
  private volatile String complaints = "";
  private @Nullable Process shell;
  private @Nullable Wire wire;
  private @Nullable Streams streams;
  private @Nullable Pump input;
  private boolean started;
  private boolean ended;

  RemoteSite(Host host, HostPlan plan, Cluster cluster, Launcher launcher, Referee referee) {
    this.host = host;
    this.plan = plan;
    this.cluster = cluster;
    this.launcher = launcher;
    this.referee = referee;
  }

  @Override
  public void prepare() {
    Threads.start("host", this::run);
    Quietly.start(
        "login",
        () -> {
          if (!greeted.await(LOGIN.toSeconds(), TimeUnit.SECONDS)) {
            end(withComplaints("no answer in " + LOGIN.toSeconds() + " s"));
          }
        });
  }

  @Override
  public synchronized void send(ControlMessage message) {
    if (message.kind() == Kind.STOP && !started) {
      finish();
    } else if (wire != null && streams != null) {
      wire.send(message);
      if (message.kind() == Kind.READY) {
        started = true;
        if (plan.numbers().contains(plan.inputRank())) {
          input = streams.send(plan.inputRank(), Streams.INPUT, new ForegroundInput());
        }
      }
    }
  }

  @Override
  public void awaitStop() throws InterruptedException {
    over.await();
  }

  private void run() {
    try {
      Process process = cluster.openShell(host);
      Thread listener = Quietly.start("complaints", () -> keepComplaints(process));
      try {
        converse(process);
      } catch (IOException broken) {
        listener.join(PARTING);
        end(withComplaints(describe(process, broken)));
      }
    } catch (IOException | InterruptedException | RuntimeException e) {
      end(LaunchException.causeOf(e));
    }
  }

  private void converse(Process process) throws IOException, InterruptedException {
    synchronized (this) {
      shell = process;
    }
    Login.startAgent(process, cluster);
    greeted.countDown();
    Wire line =
        new Wire(
            process.getInputStream(),
            process.getOutputStream(),
            () -> end("nothing has come from it for " + Wire.SILENT_SECONDS + " s"));
    Streams pipes = new Streams(line);
    synchronized (this) {
      wire = line;
      streams = pipes;
    }
    Shipper shipper = new Shipper(cluster, line);
    Threads.start("shipping", () -> ship(shipper));
    for (ControlMessage message = line.receive();
        message.kind() != Kind.STOP;
        message = line.receive()) {
      switch (message.kind()) {
        case NAME, FETCH -> shipper.hear(message);
        case READY -> {
          shipper.hear(message);
          launcher.hear(message);
        }
        case STREAM, TAKEN -> {
          int stream = message.number();
          if (stream != Streams.INPUT && !pipes.isReceived(message.rank(), stream)) {
            launcher.attach(message.rank(), stream, pipes.receive(message.rank(), stream));
          }
          pipes.hear(message);
        }
        default -> launcher.hear(message);
      }
    }
    // The agent exits when its input ends, and srun records a step that is killed as failed.
    line.close();
    process.waitFor(PARTING);
    finish();
  }

  private void ship(Shipper shipper) {
    try {
      shipper.serve(plan);
    } catch (LaunchException | InterruptedException e) {
      end(LaunchException.causeOf(e));
    } catch (IOException e) {
      end(withComplaints("cannot send it the program: " + e.getMessage()));
    }
  }

  private String describe(Process process, IOException broken) throws InterruptedException {
    if (process.waitFor(PARTING)) {
      return greeted.getCount() > 0 && !complaints.isEmpty()
          ? ""
          : "the connection ended with code " + process.exitValue();
    }
    return broken instanceof EOFException ? "the connection ended" : "" + broken.getMessage();
  }

  /** What ssh, srun, the shell and the agent's JVM print is shown only as a failure's cause. */
  private void keepComplaints(Process process) throws IOException {
    char[] chunk = new char[LAST_CHARACTERS];
    for (int count; (count = process.errorReader().read(chunk)) > 0; ) {
      String all = complaints + new String(chunk, 0, count);
      complaints = all.substring(Math.max(0, all.length() - LAST_CHARACTERS));
    }
  }

  private String withComplaints(String cause) {
    String all =
        (cause + "\n" + complaints)
            .lines()
            .map(line -> line.strip().replaceFirst("^verbena: ", ""))
            .filter(line -> !line.isEmpty())
            .distinct()
            .collect(Collectors.joining("; "));
    return all.contains("Permission denied (")
        ? all + " Verbena cannot ask for a password; log in by a key, with ssh-agent if it has one"
        : all;
  }

  /** Only the first cause counts. The referee is called with no lock held, since it calls back. */
  private void end(String cause) {
    boolean hadStarted;
    synchronized (this) {
      if (ended) {
        return;
      }
      ended = true;
      hadStarted = started;
    }
    if (hadStarted) {
      referee.loseHost(
          plan.numbers(), "lost host " + host.name() + ranksInBrackets() + ": " + cause);
    } else {
      referee.fail(1, "cannot start on host " + host.name() + ": " + cause);
    }
    finish();
  }

  private String ranksInBrackets() {
    int others = plan.ranks().size() - 1;
    return " (rank "
        + plan.numbers().getFirst()
        + (others == 0 ? ")" : " and " + others + " more)");
  }

  /** An agent whose line ends stops its ranks by itself. */
  private synchronized void finish() {
    ended = true;
    if (wire != null && streams != null) {
      wire.close();
      streams.end();
    }
    if (input != null) {
      // A JVM's exit waits 300 ms for a thread in a read.
      input.interrupt();
    }
    if (shell != null) {
      shell.toHandle().destroyForcibly();
    }
    greeted.countDown();
    over.countDown();
  }
}
