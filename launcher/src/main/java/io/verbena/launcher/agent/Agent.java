package io.verbena.launcher.agent;

import static io.verbena.launcher.rank.ControlMessage.ALL;
import static java.util.Objects.requireNonNull;

import io.verbena.launcher.rank.ControlMessage;
import io.verbena.launcher.rank.ControlMessage.Kind;
import io.verbena.launcher.rank.JobVariables;
import io.verbena.launcher.support.LaunchException;
import io.verbena.spi.Setting;
import io.verbena.spi.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * Runs one host's ranks, from starting them to seeing them gone, and passes messages between them
 * and the launcher. On the launcher's own host it is part of that process. Any thread may call.
 */
public final class Agent implements Site {
  private final HostPlan plan;
  private final Launcher launcher;
  private final @Nullable InputStream input;
  private final ControlServer control;
  private final Map<Integer, RankProcess> ranks = new ConcurrentHashMap<>();
  private final CountDownLatch mayStart = new CountDownLatch(1);
  private final CountDownLatch mustStop = new CountDownLatch(1);
  private final CountDownLatch stopped = new CountDownLatch(1);
  private volatile @Nullable Recordings recordings;
  private volatile boolean started;

  /**
   * @param input for the rank that reads it; null for this process's own
   */
  public Agent(HostPlan plan, Launcher launcher, @Nullable InputStream input) throws IOException {
    this.plan = plan;
    this.launcher = launcher;
    this.input = input;
    String secret = requireNonNull(plan.variables().get(JobVariables.SECRET));
    this.control = new ControlServer(HexFormat.of().parseHex(secret), plan.numbers(), this::relay);
  }

  @Override
  public void prepare() {
    Threads.start("agent", this::run);
  }

  @Override
  public void send(ControlMessage message) {
    switch (message.kind()) {
      case READY -> mayStart.countDown();
      case STOP -> {
        mustStop.countDown();
        mayStart.countDown();
      }
      default -> control.deliver(message);
    }
  }

  @Override
  public void awaitStop() throws InterruptedException {
    // Before the start it may be recording a cache, which takes seconds and ends with this process.
    if (started) {
      stopped.await();
    }
    control.close();
  }

  private void run() {
    try {
      List<ProcessBuilder> builders = buildersOfRanks();
      List<BitSet> shares =
          CoreShares.onThisHost(plan.ranks().size(), plan.settings().get(Setting.BIND));
      Recordings kept =
          plan.variables().containsKey(JobVariables.PROFILE) ? new Recordings(launcher) : null;
      recordings = kept;
      Sweeper sweeper = new Sweeper(kept == null ? null : kept.folder());
      launcher.hear(new ControlMessage(Kind.READY, ALL, 0));
      mayStart.await();
      started = true;
      startRanks(builders, shares, sweeper);
      control.start();
      if (kept == null) {
        mustStop.await();
        RankProcess.stopAll(ranks.values(), Duration.ZERO);
      } else {
        kept.sendEarlyUntil(mustStop);
        RankProcess.stopAll(ranks.values(), Recordings.GRACE);
        kept.sendRest();
      }
      sweeper.sweep();
    } catch (IOException | InterruptedException | RuntimeException e) {
      fail(LaunchException.causeOf(e));
    } finally {
      stopped.countDown();
    }
  }

  /** The ranks of one program share theirs. */
  private List<ProcessBuilder> buildersOfRanks() throws IOException, InterruptedException {
    List<ProcessBuilder> ofCommands = new ArrayList<>();
    for (RankCommand command : plan.commands()) {
      ofCommands.add(builderOf(command));
    }
    List<ProcessBuilder> builders = new ArrayList<>();
    for (HostPlan.Rank rank : plan.ranks()) {
      builders.add(rank.isDebugged() ? builderForDebugger(rank) : ofCommands.get(rank.command()));
    }
    return builders;
  }

  private ProcessBuilder builderOf(RankCommand command) throws IOException, InterruptedException {
    return command.builder(plan).redirectErrorStream(plan.onePipe());
  }

  private ProcessBuilder builderForDebugger(HostPlan.Rank rank)
      throws IOException, InterruptedException {
    int port = Debugging.freePort();
    launcher.hear(new ControlMessage(Kind.DEBUG, rank.number(), port));
    return builderOf(plan.commands().get(rank.command()).withOption(Debugging.jvmOption(port)));
  }

  private void startRanks(List<ProcessBuilder> builders, List<BitSet> shares, Sweeper sweeper) {
    for (int local = 0; local < shares.size() && mustStop.getCount() > 0; local++) {
      HostPlan.Rank rank = plan.ranks().get(local);
      ProcessBuilder builder = builders.get(local);
      builder.environment().put(JobVariables.ID, sweeper.id());
      tellPlace(builder.environment(), local, shares.get(local));
      List<String> shared = builder.command();
      builder.command(new ArrayList<>(shared)).command().addAll(rank.arguments());
      try {
        start(rank.number(), builder, sweeper);
      } catch (IOException e) {
        fail("cannot start rank " + rank.number() + ": " + e.getMessage());
        return;
      }
      builder.command(shared);
    }
  }

  private void tellPlace(Map<String, String> variables, int local, BitSet share) {
    HostPlan.Rank rank = plan.ranks().get(local);
    String number = Integer.toString(rank.number());
    String size = variables.get(JobVariables.SIZE);
    variables.put(JobVariables.RANK, number);
    variables.put(JobVariables.PROGRAM, Integer.toString(rank.program()));
    variables.put(JobVariables.LAUNCHER, Long.toString(ProcessHandle.current().pid()));
    variables.put(JobVariables.PORT, Integer.toString(control.port()));
    variables.put(JobVariables.CPUS, HexFormat.of().formatHex(share.toByteArray()));
    // Wrappers that were written for other launchers read these.
    variables.put("PMI_RANK", number);
    variables.put("PMI_SIZE", size);
    variables.put("OMPI_COMM_WORLD_RANK", number);
    variables.put("OMPI_COMM_WORLD_SIZE", size);
    variables.put("OMPI_COMM_WORLD_LOCAL_RANK", Integer.toString(local));
    variables.put("OMPI_COMM_WORLD_LOCAL_SIZE", Integer.toString(plan.ranks().size()));
  }

  private void start(int rank, ProcessBuilder builder, Sweeper sweeper) throws IOException {
    Recordings kept = recordings;
    if (kept != null) {
      builder.environment().put(JobVariables.PROFILE, kept.makeFolderFor(rank).toString());
    }
    boolean reads = rank == plan.inputRank();
    Process process =
        builder.redirectInput(reads && input == null ? Redirect.INHERIT : Redirect.PIPE).start();
    RankProcess watched = new RankProcess(rank, process, launcher, sweeper);
    ranks.put(rank, watched);
    launcher.attach(rank, Site.OUT, watched.output());
    if (!plan.onePipe()) {
      launcher.attach(rank, Site.ERROR, process.getErrorStream());
    }
    if (reads && input != null) {
      watched.feed(input);
    } else {
      process.getOutputStream().close();
    }
  }

  private void relay(ControlMessage message) {
    RankProcess rank = ranks.get(message.rank());
    if (message.kind() == Kind.JOIN && isOtherVersion(message.text())) {
      fail(
          "rank %d runs Verbena %s, but the launcher is %s"
              .formatted(message.rank(), message.text(), ControlMessage.version()));
    }
    Recordings kept = recordings;
    if (kept != null) {
      kept.notice(message);
    }
    launcher.hear(message);
    if (rank != null) {
      rank.notice(message);
    }
  }

  private static boolean isOtherVersion(String version) {
    String own = ControlMessage.version();
    return !version.isEmpty() && !own.isEmpty() && !version.equals(own);
  }

  private void fail(String cause) {
    launcher.hear(new ControlMessage(Kind.FAIL, plan.ranks().getFirst().number(), 1, cause));
  }
}
