package io.verbena.launcher;

import io.verbena.launcher.Referee.Verdict;
import io.verbena.launcher.rank.JobVariables;
import io.verbena.spi.Setting;
import io.verbena.spi.Threads;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Runs a job on this host, from starting its ranks to seeing them gone. For one thread. */
final class LocalJob {
  /** How long ranks have for their shutdown hooks. */
  private static final Duration GRACE = Duration.ofMillis(500);

  /** How long a signal to the launcher leaves it to clean up, should its output be stuck. */
  private static final Duration LAST_WORDS = Duration.ofMillis(1500);

  private static final int SECRET_BYTES = 32;
  private static final int ID_BYTES = 16;

  private final JobRequest request;
  private final int size;
  private final List<String> command;
  private final List<BitSet> shares;
  private final Referee referee;
  private final JobOutput output;
  private final List<Process> ranks = new ArrayList<>();
  private final List<Thread> watchers = new ArrayList<>();
  private final CountDownLatch over = new CountDownLatch(1);
  private volatile boolean signalled;

  LocalJob(JobRequest request, List<String> command) {
    this.request = request;
    this.size = request.ranks();
    this.command = command;
    this.shares = CoreShares.onThisHost(size, request.settings().get(Setting.BIND));
    this.referee = new Referee(size);
    this.output = new JobOutput(referee);
  }

  /** Gives the job's exit code. */
  int run() throws IOException, InterruptedException {
    byte[] secret = randomBytes(SECRET_BYTES);
    String id = HexFormat.of().formatHex(randomBytes(ID_BYTES));
    Sweeper sweeper = new Sweeper(id);
    try (ControlServer control = new ControlServer(secret, referee)) {
      Runtime.getRuntime().addShutdownHook(new Thread(this::onShutdown, "verbena-shutdown"));
      ProcessBuilder builder = new ProcessBuilder(command);
      output.prepare(builder);
      Map<String, String> variables = builder.environment();
      variables.put(JobVariables.ID, id);
      variables.put(JobVariables.SIZE, Integer.toString(size));
      variables.put(JobVariables.LAUNCHER, Long.toString(ProcessHandle.current().pid()));
      variables.put(JobVariables.PORT, Integer.toString(control.port()));
      variables.put(JobVariables.SECRET, HexFormat.of().formatHex(secret));
      for (int rank = 0; rank < size && !referee.hasFailed(); rank++) {
        start(rank, builder, sweeper);
      }
      control.start();
      referee.awaitEnd();
      if (referee.hasFailed()) {
        stopRanks(sweeper);
      }
    }
    sweeper.sweep();
    output.drain();
    Verdict verdict = referee.verdict();
    if (!verdict.message().isEmpty()) {
      output.report(verdict.message());
    }
    over.countDown();
    if (signalled) {
      // The JVM is about to exit with the signal's own code.
      Thread.sleep(LAST_WORDS);
    }
    return verdict.exitCode();
  }

  private void start(int rank, ProcessBuilder builder, Sweeper sweeper) {
    builder.command(new ArrayList<>(command)).command().addAll(request.arguments(rank));
    builder.environment().put(JobVariables.RANK, Integer.toString(rank));
    builder
        .environment()
        .put(JobVariables.CPUS, HexFormat.of().formatHex(shares.get(rank).toByteArray()));
    builder.redirectInput(rank == 0 ? Redirect.INHERIT : Redirect.PIPE);
    try {
      Process process = builder.start();
      ranks.add(process);
      sweeper.started(process);
      output.attach(process, rank == 0);
      watchers.add(Threads.start("exit", () -> watch(rank, process, sweeper)));
      process.getOutputStream().close();
    } catch (IOException e) {
      referee.fail(1, "cannot start rank " + rank + ": " + e.getMessage());
    }
  }

  private void watch(int rank, Process process, Sweeper sweeper) {
    try {
      int code = process.waitFor();
      sweeper.exited(process);
      referee.exit(rank, code);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Signals go through handles, because {@link Process#destroy} throws unread output away. */
  private void stopRanks(Sweeper sweeper) throws InterruptedException {
    List<ProcessHandle> family =
        ProcessHandle.current().descendants().filter(process -> !sweeper.is(process)).toList();
    ranks.forEach(rank -> rank.toHandle().destroy());
    awaitRanks();
    ranks.forEach(rank -> rank.toHandle().destroyForcibly());
    family.forEach(ProcessHandle::destroyForcibly);
    awaitRanks();
  }

  private void awaitRanks() throws InterruptedException {
    long deadline = System.nanoTime() + GRACE.toNanos();
    for (Thread watcher : watchers) {
      watcher.join(Duration.ofNanos(deadline - System.nanoTime()));
    }
  }

  private void onShutdown() {
    signalled = true;
    referee.interrupt();
    try {
      over.await(LAST_WORDS.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static byte[] randomBytes(int count) {
    byte[] bytes = new byte[count];
    new SecureRandom().nextBytes(bytes);
    return bytes;
  }
}
