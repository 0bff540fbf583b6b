package io.verbena.launcher.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.verbena.launcher.rank.ControlMessage;
import io.verbena.launcher.rank.ControlMessage.Kind;
import io.verbena.launcher.support.Pump;
import io.verbena.launcher.support.Quietly;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The process of one rank: its JVM, or a wrapper around that. It tells the launcher once how the
 * rank ended. Any thread may call.
 */
final class RankProcess {
  /** How long ranks have for their shutdown hooks, and wrappers to follow a JVM that has died. */
  private static final Duration GRACE = Duration.ofMillis(500);

  /** The exit code that {@code -XX:+ExitOnOutOfMemoryError} gives. */
  private static final int OUT_OF_MEMORY = 3;

  private static final int LAST_BYTES = 200;

  private final int rank;
  private final Process process;
  private final Site.Launcher launcher;
  private final Thread watcher;
  private final CountDownLatch outputEnded = new CountDownLatch(1);
  private volatile String lastWords = "";
  private volatile @Nullable ProcessHandle wrapped;
  private volatile boolean finished;
  private volatile boolean stopping;
  private volatile boolean outlivedJvm;

  RankProcess(int rank, Process process, Site.Launcher launcher, Sweeper sweeper) {
    this.rank = rank;
    this.process = process;
    this.launcher = launcher;
    sweeper.started(process);
    this.watcher = Quietly.start("exit", () -> watch(sweeper));
  }

  /** Signals go through handles, because {@link Process#destroy} throws unread output away. */
  static void stopAll(Collection<RankProcess> ranks, Duration extraGrace)
      throws InterruptedException {
    List<ProcessHandle> running = new ArrayList<>();
    for (RankProcess rank : ranks) {
      rank.stopping = true;
      ProcessHandle jvm = rank.wrapped;
      if (jvm != null && jvm.isAlive()) {
        running.add(jvm);
      }
      if (rank.process.isAlive()) {
        running.add(rank.process.toHandle());
      }
    }
    if (running.isEmpty()) {
      return;
    }
    Set<ProcessHandle> family = familyOf(running);
    running.forEach(ProcessHandle::destroy);
    long deadline = System.nanoTime() + GRACE.plus(extraGrace).toNanos();
    while (running.stream().anyMatch(ProcessHandle::isAlive) && deadline - System.nanoTime() > 0) {
      Thread.sleep(5);
    }
    family.forEach(ProcessHandle::destroyForcibly);
    deadline = System.nanoTime() + GRACE.toNanos();
    for (RankProcess rank : ranks) {
      rank.watcher.join(Duration.ofNanos(deadline - System.nanoTime()));
    }
  }

  /** One look at the host's processes serves all ranks. Parents come before their children. */
  private static Set<ProcessHandle> familyOf(List<ProcessHandle> heads) {
    Set<ProcessHandle> family = new HashSet<>(heads);
    for (ProcessHandle process : ProcessHandle.current().descendants().toList()) {
      if (process.parent().filter(family::contains).isPresent()) {
        family.add(process);
      }
    }
    return family;
  }

  /** Its standard output, where a JVM that runs out of memory says so. */
  InputStream output() {
    return new FilterInputStream(process.getInputStream()) {
      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        int count = super.read(bytes, offset, length);
        if (count < 0) {
          outputEnded.countDown();
        } else {
          int kept = Math.min(count, LAST_BYTES);
          String words =
              lastWords.concat(new String(bytes, offset + count - kept, kept, ISO_8859_1));
          lastWords = words.substring(Math.max(0, words.length() - LAST_BYTES));
        }
        return count;
      }
    };
  }

  void feed(InputStream input) {
    Quietly.start(
        "input",
        () -> {
          try (OutputStream pipe = process.getOutputStream()) {
            byte[] chunk = new byte[Pump.CHUNK_BYTES];
            for (int count; (count = input.read(chunk)) > 0; ) {
              pipe.write(chunk, 0, count);
              pipe.flush();
            }
          }
        });
  }

  /** Sees what the rank says, on the thread that reads its line. */
  void notice(ControlMessage message) {
    if (message.kind() == Kind.JOIN) {
      finished = false;
    }
    if (message.kind() == Kind.JOIN && message.number() != process.pid()) {
      // In a container the id is another process's, so only a descendant counts.
      wrapped =
          process.descendants().filter(jvm -> jvm.pid() == message.number()).findAny().orElse(null);
    } else if (message.kind() == Kind.FINISH) {
      finished = true;
    } else if (message.kind() == Kind.GONE && !finished) {
      Quietly.run(this::endLingeringWrapper);
    }
  }

  private void endLingeringWrapper() throws InterruptedException {
    if (wrapped != null && !process.waitFor(GRACE) && !stopping) {
      outlivedJvm = true;
      familyOf(List.of(process.toHandle())).forEach(ProcessHandle::destroyForcibly);
    }
  }

  private void watch(Sweeper sweeper) throws InterruptedException {
    int code = process.waitFor();
    sweeper.exited(process);
    launcher.hear(
        outlivedJvm
            ? new ControlMessage(Kind.EXIT, rank, 1, "lost its JVM while its wrapper ran on")
            : new ControlMessage(Kind.EXIT, rank, code, code == OUT_OF_MEMORY ? lack() : ""));
  }

  /** Empty if the program chose that exit code itself. */
  private String lack() throws InterruptedException {
    outputEnded.await(GRACE.toMillis() / 2, TimeUnit.MILLISECONDS);
    Matcher words =
        Pattern.compile("Terminating due to \\S*OutOfMemoryError: (.*)").matcher(lastWords);
    return words.find() ? "ran out of memory (" + words.group(1) + ")" : "";
  }
}
