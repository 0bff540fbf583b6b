package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.ErrorKind;
import io.verbena.memreg.Neighbours;
import io.verbena.memreg.SharedHeap;
import io.verbena.spi.Heap;
import io.verbena.spi.Inbox;
import io.verbena.spi.ProcessManager;
import io.verbena.spi.Setting;
import io.verbena.spi.Settings;
import io.verbena.spi.Transport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A rank's transports, and the choice among them for each peer: the first that both ends have and
 * that reaches. A job that fits in shared memory opens no other.
 */
final class Routes {
  /** The transport that a rank has open after the first step, a space, and its host. */
  private static final String START_KEY = "start";

  private static final String LAYOUT_KEY = "layout";

  /** Known once the job is joined. */
  JobLayout layout = new JobLayout(true, false, false, new int[0]);

  private final ProcessManager job;
  private final Settings settings;
  private final Heap heap;
  private final Inbox inbox;
  private final boolean isForced;
  private final StringJoiner causes = new StringJoiner("; ");
  private final List<Route> open = new CopyOnWriteArrayList<>();
  private Transport[] transports = {};
  private Sentinel[] sentinels = {};

  /** Opens the named transport, or else shared memory. */
  Routes(ProcessManager job, Settings settings, Heap heap, Inbox inbox) {
    this.job = job;
    this.settings = settings;
    this.heap = heap;
    this.inbox = inbox;
    String chosen = settings.get(Setting.TRANSPORT);
    isForced = !chosen.equals(Setting.AUTO);
    long hosts = Math.clamp(settings.number(Setting.SIMULATED_HOSTS).orElse(1), 1, job.size());
    // A heap that is not shared is a host of its own, but for the threads of its process.
    String identity =
        Neighbours.identity()
            + (heap instanceof SharedHeap ? "" : "@" + ProcessHandle.current().pid());
    String host = identity + "#" + (job.rank() * hosts / job.size());
    tryOpen(isForced ? Route.NAMES.indexOf(chosen) : Route.SHARED_MEMORY);
    if (isForced) {
      requireAny();
    }
    job.put(START_KEY, (open.isEmpty() ? "none" : open.getFirst().name()) + " " + host);
  }

  private void tryOpen(int slot) {
    String name = Route.NAMES.get(slot);
    try {
      open.add(new Route(slot, provider(name).open(job, settings, heap, inbox)));
    } catch (IOException e) {
      causes.add("the " + name + " transport is not available: " + e.getMessage());
    }
  }

  private static Transport.Provider provider(String name) throws IOException {
    for (Transport.Provider provider :
        ServiceLoader.load(Transport.Provider.class, Routes.class.getClassLoader())) {
      if (provider.name().equals(name)) {
        return provider;
      }
    }
    throw new IOException("its jar is not on the class path");
  }

  private void requireAny() {
    if (open.isEmpty()) {
      throw new Fault(ErrorKind.START, causes.toString()).inCall(job.rank(), "init()");
    }
  }

  /** Meets the other ranks, and opens the remaining transports if the job needs them. */
  void join(boolean isCrowded) {
    job.barrier();
    if (job.rank() == 0) {
      job.put(LAYOUT_KEY, survey(isCrowded).text());
    }
    job.barrier();
    layout = JobLayout.parse(requireNonNull(job.get(0, LAYOUT_KEY)));
    if (!layout.isUniform()) {
      for (int slot = 0; slot < Route.NAMES.size() && !isForced; slot++) {
        if (slot != Route.SHARED_MEMORY) {
          tryOpen(slot);
        }
      }
      requireAny();
      job.barrier();
    }
    transports = new Transport[open.size()];
    sentinels = new Sentinel[open.size() - 1];
    for (int index = 0; index < transports.length; index++) {
      transports[index] = open.get(index).transport();
      if (index > 0) {
        sentinels[index - 1] = new Sentinel(transports[index], transports[0]);
      }
    }
  }

  private JobLayout survey(boolean isCrowded) {
    Set<String> opened = new HashSet<>();
    Map<String, Integer> numbers = new HashMap<>();
    int[] hosts = new int[job.size()];
    for (int rank = 0; rank < hosts.length; rank++) {
      String[] start = requireNonNull(job.get(rank, START_KEY)).split(" ", 2);
      opened.add(start[0]);
      numbers.putIfAbsent(start[1], numbers.size());
      hosts[rank] = numbers.getOrDefault(start[1], 0);
    }
    boolean alike = opened.size() == 1 && !open.isEmpty();
    boolean shares = alike && open.getFirst().slot() == Route.SHARED_MEMORY;
    boolean oneHost = numbers.size() == 1;
    return new JobLayout(
        alike && (oneHost || !shares), shares, isCrowded, oneHost ? new int[0] : hosts);
  }

  List<Route> all() {
    return open;
  }

  boolean sharesHostWith(int peer) {
    return layout.hostOf(peer) == layout.hostOf(job.rank());
  }

  /**
   * @throws UncheckedIOException if the two ranks have no transport in common
   */
  Route to(int peer) {
    StringJoiner tried = new StringJoiner(", ");
    for (Route route : open) {
      if (route.slot() == Route.SHARED_MEMORY
          ? sharesHostWith(peer) && (layout.hasSharedMemory() || route.transport().reaches(peer))
          : route.transport().reaches(peer)) {
        return route;
      }
      tried.add(route.name());
    }
    String cause =
        "it cannot be reached over " + tried + (isForced ? ": try --transport auto" : "");
    throw new UncheckedIOException(cause, new IOException(cause));
  }

  /** The route on which this rank can do a device's atomics on all of these, if there is one. */
  @Nullable Route withAtomicsFor(Roster ranks) {
    for (Route route : open) {
      Transport transport = route.transport();
      if (transport.hasAtomics()
          && IntStream.range(0, ranks.size())
              .map(ranks::jobRank)
              .allMatch(peer -> peer == job.rank() || transport.reaches(peer))) {
        return route;
      }
    }
    return null;
  }

  int poll(int budget) {
    Transport[] polled = transports;
    // A call site of its own keeps the first transport inlined beside a second.
    int work = polled[0].poll(budget);
    for (int index = 1; index < polled.length; index++) {
      work += polled[index].poll(budget);
    }
    return work;
  }

  boolean needsPoll() {
    Transport[] polled = transports;
    boolean needed = polled[0].needsPoll();
    for (int index = 1; index < polled.length && !needed; index++) {
      needed = polled[index].needsPoll();
    }
    return needed;
  }

  void prepareSleep() {
    for (Transport transport : transports) {
      transport.prepareSleep();
    }
  }

  /** Sleeps until any transport may have work. */
  void sleep() {
    for (Sentinel sentinel : sentinels) {
      sentinel.post();
    }
    transports[0].sleep();
    for (Sentinel sentinel : sentinels) {
      sentinel.recall();
    }
  }

  void wake() {
    if (!open.isEmpty()) {
      open.getFirst().transport().wake();
    }
  }

  void halt() {
    for (Route route : open) {
      route.transport().halt();
    }
  }

  void close() {
    for (Sentinel sentinel : sentinels) {
      sentinel.stop();
    }
    for (Route route : open) {
      route.transport().close();
    }
  }
}
