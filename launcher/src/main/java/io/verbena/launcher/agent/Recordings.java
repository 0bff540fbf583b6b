package io.verbena.launcher.agent;

import io.verbena.launcher.job.Profile;
import io.verbena.launcher.rank.ControlMessage;
import io.verbena.launcher.rank.ControlMessage.Kind;
import io.verbena.launcher.support.Quietly;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * The flight recordings of one host's ranks, on their way to the {@link Profile}. A rank writes an
 * early one now and then, and a last one as its JVM exits. Any thread may call.
 */
public final class Recordings {
  /** How often early ones are looked for, so that they outlive a host that is lost. */
  private static final Duration PERIOD = Duration.ofSeconds(1);

  /** How long ranks that are told to stop have for their last one. */
  static final Duration GRACE = Duration.ofSeconds(10);

  public static final String EARLY = ".early.jfr";
  public static final String LAST = ".jfr";

  private final Path folder = Files.createTempDirectory("verbena-profile");
  private final Site.Launcher launcher;

  /** A JVM that a rank starts writes beside it, so the files are named by process. */
  private final Map<Integer, Integer> processes = new ConcurrentHashMap<>();

  Recordings(Site.Launcher launcher) throws IOException {
    this.launcher = launcher;
  }

  Path folder() {
    return folder;
  }

  Path makeFolderFor(int rank) throws IOException {
    return Files.createDirectory(folder.resolve(Integer.toString(rank)));
  }

  void notice(ControlMessage message) {
    if (message.kind() == Kind.JOIN) {
      processes.put(message.rank(), message.number());
    }
  }

  void sendEarlyUntil(CountDownLatch end) throws InterruptedException {
    while (!end.await(PERIOD.toNanos(), TimeUnit.NANOSECONDS)) {
      send(EARLY);
    }
  }

  /** Once the ranks are gone. One that was killed may have left half of its last. */
  void sendRest() {
    send(EARLY);
    send(LAST);
  }

  private void send(String ending) {
    processes.forEach((rank, process) -> Quietly.run(() -> send(rank, process, ending)));
  }

  private void send(int rank, int process, String ending) throws IOException {
    Path file = folder.resolve(Integer.toString(rank), process + ending);
    if (Files.exists(file)) {
      byte[] bytes = Files.readAllBytes(file);
      Files.delete(file);
      launcher.hear(new ControlMessage(Kind.RECORDING, rank, 0, ending, bytes));
    }
  }
}
