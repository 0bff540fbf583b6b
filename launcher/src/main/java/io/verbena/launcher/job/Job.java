package io.verbena.launcher.job;

import static io.verbena.launcher.rank.ControlMessage.ALL;
import static java.util.Objects.requireNonNull;

import io.verbena.launcher.agent.Agent;
import io.verbena.launcher.agent.Debugging;
import io.verbena.launcher.agent.HostPlan;
import io.verbena.launcher.agent.RankCommand;
import io.verbena.launcher.agent.Site;
import io.verbena.launcher.hosts.Host;
import io.verbena.launcher.hosts.Placement;
import io.verbena.launcher.job.Referee.Verdict;
import io.verbena.launcher.program.Dialect;
import io.verbena.launcher.program.JobRequest;
import io.verbena.launcher.program.Program;
import io.verbena.launcher.rank.ControlMessage;
import io.verbena.launcher.rank.ControlMessage.Kind;
import io.verbena.launcher.rank.JobVariables;
import io.verbena.launcher.remote.Cluster;
import io.verbena.launcher.support.Quietly;
import io.verbena.spi.Secrets;
import io.verbena.spi.Setting;
import io.verbena.spi.Settings;
import io.verbena.spi.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The launcher's part in a job: it has an agent on each host, keeps the ranks' table and barrier,
 * and gathers their output. One thread runs it, and any thread may call the rest.
 */
public final class Job implements Site.Launcher, Referee.Rulings {
  /** The exit code that {@code timeout} gives. */
  private static final int TIMED_OUT = 124;

  private static final int SECRET_BYTES = 32;

  private final JobRequest request;
  private final Referee referee;
  private final JobOutput output;
  private final Map<String, String> variables = new HashMap<>();
  private final List<Site> sites = new ArrayList<>();
  private final Site[] siteOfRank;
  private final Map<String, byte[]> table = new ConcurrentHashMap<>();
  private final AtomicInteger ready = new AtomicInteger();
  private @Nullable Survey survey;
  private @Nullable ExecutorService notes;
  private @Nullable Cluster cluster;
  private @Nullable Profile profile;

  /** The channels are the same if both streams end in one place. */
  public Job(JobRequest request, WritableByteChannel out, WritableByteChannel error) {
    this.request = request;
    this.siteOfRank = new Site[request.ranks()];
    boolean survives = request.settings().get(Setting.SURVIVE).equals("on");
    this.referee = new Referee(request.ranks(), survives, this);
    this.output = new JobOutput(request, out, error, referee);
  }

  /** Runs one rank on this host with no input and no output, and gives its exit code. */
  public static int runUnseen(RankCommand command) throws IOException, InterruptedException {
    WritableByteChannel nowhere = Channels.newChannel(OutputStream.nullOutputStream());
    Program program =
        new Program(
            1, List.of(), null, List.of(), null, Program.Form.CLASS, "", List.of(), Map.of(), null);
    JobRequest request =
        unattended(List.of(program), Placement.local(1), Settings.defaults(), Dialect.NONE);
    return new Job(request, nowhere, nowhere).run(List.of(command), List.of()).exitCode();
  }

  /** A job in which no rank reads input. */
  public static JobRequest unattended(
      List<Program> programs, Placement placement, Settings settings, Dialect dialect) {
    return new JobRequest(
        programs,
        placement,
        settings,
        dialect,
        JobRequest.NO_RANK,
        JobRequest.NO_RANK,
        JobRequest.Tagging.NONE,
        null,
        false);
  }

  /** Before the run: makes it a spawned job. */
  public void setParentPort(String port) {
    variables.put(JobVariables.PARENT, port);
  }

  /** Before the run: makes the ranks record their calls for it. */
  public void setProfile(Profile profile) {
    this.profile = profile;
    variables.put(JobVariables.PROFILE, "");
  }

  /**
   * Returns once the ranks are gone and their output is written.
   *
   * @param library the jars that an ahead-of-time cache is to hold
   */
  public Verdict run(List<RankCommand> commands, List<Path> library)
      throws IOException, InterruptedException {
    makeSites(commands, library);
    sites.forEach(Site::prepare);
    Duration timeout = request.timeout();
    if (timeout != null) {
      Quietly.start("timeout", () -> endAfter(timeout));
    }
    referee.awaitEnd();
    sendToAll(new ControlMessage(Kind.STOP, ALL, 0));
    for (Site site : sites) {
      site.awaitStop();
    }
    if (cluster != null) {
      cluster.close();
    }
    awaitNotes();
    output.drain();
    return referee.verdict();
  }

  public void interrupt() {
    referee.interrupt();
  }

  /** After the run: the launcher's last words. */
  public void report(String message) {
    output.report(message);
  }

  /** Shows what each rank is doing, and lets the job go on. */
  public void showState() {
    if (ready.get() > 0) {
      note(survey().watch().report());
    }
  }

  private void makeSites(List<RankCommand> commands, List<Path> library) throws IOException {
    Placement placement = request.placement();
    Map<Host, List<Integer>> hosts = ranksByAgent(placement);
    variables.put(JobVariables.SECRET, Secrets.randomHex(SECRET_BYTES));
    variables.put(JobVariables.SIZE, Integer.toString(request.ranks()));
    variables.put(JobVariables.SLOTS, Integer.toString(placement.slots()));
    variables.put(JobVariables.HOSTS, Integer.toString(hosts.size()));
    if (request.debuggedRank() != JobRequest.NO_RANK) {
      variables.put(JobVariables.DEBUGGED, Integer.toString(request.debuggedRank()));
    }
    for (Map.Entry<Host, List<Integer>> entry : hosts.entrySet()) {
      Host host = entry.getKey();
      HostPlan plan =
          HostPlan.of(
              request, host, entry.getValue(), commands, library, variables, output.takesOnePipe());
      Site site;
      if (isLocal(host)) {
        site = new Agent(plan, this, null);
      } else {
        if (cluster == null) {
          cluster = new Cluster(placement.starter(), request.settings(), this::note);
        }
        site = new RemoteSite(host, plan, cluster, this, referee);
      }
      sites.add(site);
      for (int rank : entry.getValue()) {
        siteOfRank[rank] = site;
      }
    }
  }

  /** This host has one agent, by however many names it is listed. */
  private Map<Host, List<Integer>> ranksByAgent(Placement placement) {
    Map<Host, List<Integer>> agents = new LinkedHashMap<>();
    List<Integer> here = new ArrayList<>();
    for (Map.Entry<Host, List<Integer>> entry : placement.ranksByHost().entrySet()) {
      if (!isLocal(entry.getKey())) {
        agents.put(entry.getKey(), entry.getValue());
        continue;
      }
      if (here.isEmpty()) {
        agents.put(entry.getKey(), here);
      }
      here.addAll(entry.getValue());
    }
    here.sort(null);
    return agents;
  }

  private boolean isLocal(Host host) {
    return request.placement().starter() == Placement.Starter.SSH && host.isLocal();
  }

  @Override
  public void hear(ControlMessage message) {
    int rank = message.rank();
    switch (message.kind()) {
      case READY -> {
        if (ready.incrementAndGet() == sites.size() && !referee.hasFailed()) {
          sendToAll(message);
        }
      }
      case JOIN -> {
        if (referee.hasJoined(rank)) {
          table.keySet().removeIf(key -> key.startsWith(rank + " "));
        }
        referee.join(rank);
      }
      case DEBUG ->
          note(
              isLocal(hostOf(rank))
                  ? Debugging.invitation(rank, message.number())
                  : Debugging.invitation(rank, message.number(), hostOf(rank)));
      case PUT -> table.put(keyOf(rank, message), message.data());
      case GET -> {
        byte[] value = table.get(keyOf(message.number(), message));
        siteOfRank[rank].send(
            value == null
                ? new ControlMessage(Kind.GET, rank, 0)
                : new ControlMessage(Kind.GET, rank, 1, "", value));
      }
      case BARRIER -> referee.arrive(rank);
      case FINISH -> {
        referee.finish(rank);
        siteOfRank[rank].send(message);
      }
      case ABORT -> referee.abort(rank, message.number(), message.text());
      case STALL -> survey().watch().onStall();
      case DESCRIBE -> survey().hear(message);
      case RECORDING -> requireNonNull(profile).keep(message);
      case GONE -> referee.disconnect(rank);
      case EXIT -> referee.exit(rank, message.number(), message.text());
      case FAIL -> {
        String host = rank == ALL || !namesHosts() ? "" : "host " + hostOf(rank).name() + ": ";
        referee.fail(message.number(), host + message.text());
      }
      default -> referee.fail(1, "rank " + rank + " sent the launcher a " + message.kind());
    }
  }

  @Override
  public void attach(int rank, int stream, InputStream pipe) {
    output.attach(rank, stream, pipe);
  }

  @Override
  public void releaseBarrier() {
    sendToAll(new ControlMessage(Kind.BARRIER, ALL, 0));
  }

  @Override
  public void announceLoss(List<Integer> ranks, String cause) {
    for (int rank : ranks) {
      sendToAll(new ControlMessage(Kind.LOST, ALL, rank, cause));
    }
    note(cause + "; the job goes on");
  }

  @Override
  public String whereIs(int rank) {
    return namesHosts() ? " on host ".concat(hostOf(rank).name()) : "";
  }

  private boolean namesHosts() {
    return cluster != null;
  }

  private static String keyOf(int rank, ControlMessage message) {
    return rank + " " + message.key();
  }

  private Host hostOf(int rank) {
    return request.placement().hostOfRank().get(rank);
  }

  private void sendToAll(ControlMessage message) {
    for (Site site : sites) {
      site.send(message);
    }
  }

  private void endAfter(Duration timeout) throws InterruptedException {
    Thread.sleep(timeout);
    String seconds = BigDecimal.valueOf(timeout.toMillis(), 3).stripTrailingZeros().toPlainString();
    giveUp("the job has reached its time limit of " + seconds + " s");
  }

  /** Ends the job, with a report on what each rank is doing. */
  public void giveUp(String cause) {
    referee.fail(TIMED_OUT, cause + "\n" + survey().watch().report());
  }

  private synchronized Survey survey() {
    if (survey == null) {
      survey = new Survey(request.ranks(), referee, this::sendToAll, this::note);
    }
    return survey;
  }

  /** On a thread of its own, since the reader of the output may have stopped. */
  private synchronized void note(String message) {
    if (notes == null) {
      notes = Executors.newSingleThreadExecutor(task -> Threads.background("notes", task));
    }
    if (!notes.isShutdown()) {
      notes.execute(() -> Quietly.run(() -> output.note(message)));
    }
  }

  private void awaitNotes() throws InterruptedException {
    ExecutorService pending;
    synchronized (this) {
      pending = notes;
      if (pending == null) {
        return;
      }
      pending.shutdown();
    }
    pending.awaitTermination(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
  }
}
