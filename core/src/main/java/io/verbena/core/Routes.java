package io.verbena.core;

import io.verbena.ErrorKind;
import io.verbena.memreg.Neighbours;
import io.verbena.spi.Heap;
import io.verbena.spi.Inbox;
import io.verbena.spi.ProcessManager;
import io.verbena.spi.Setting;
import io.verbena.spi.Settings;
import io.verbena.spi.Transport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.ServiceLoader;
import java.util.StringJoiner;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A rank's transports, and the choice among them for each peer: the first that both ends have and
 * that reaches. A job that fits in shared memory opens no other.
 */
final class Routes {
  private static final String HOST_KEY = "host";

  /** What a rank has open after the first step. If all say the same, that is enough. */
  private static final String START_KEY = "start";

  private static final String NOTHING_OPEN = "none";
  private static final String UNIFORM_KEY = "uniform";

  private final ProcessManager job;
  private final Settings settings;
  private final Heap heap;
  private final Inbox inbox;
  private final boolean isForced;
  private final String host;
  private final StringJoiner causes = new StringJoiner("; ");
  private final List<Route> open = new CopyOnWriteArrayList<>();
  private Transport[] transports = {};
  private Sentinel[] sentinels = {};
  private boolean isUniform;

  /** Opens the named transport, or else shared memory. */
  Routes(ProcessManager job, Settings settings, Heap heap, Inbox inbox) {
    this.job = job;
    this.settings = settings;
    this.heap = heap;
    this.inbox = inbox;
    String chosen = settings.get(Setting.TRANSPORT);
    isForced = !chosen.equals(Setting.AUTO);
    long hosts = Math.clamp(settings.number(Setting.SIMULATED_HOSTS).orElse(1), 1, job.size());
    host = Neighbours.identity() + "#" + (job.rank() * hosts / job.size());
    tryOpen(isForced ? Route.NAMES.indexOf(chosen) : Route.SHARED_MEMORY);
    if (isForced) {
      requireAny();
    }
    job.put(HOST_KEY, host);
    job.put(START_KEY, start());
  }

  private String start() {
    if (open.isEmpty()) {
      return NOTHING_OPEN;
    }
    return open.getFirst().slot() == Route.SHARED_MEMORY ? host : open.getFirst().name();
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
  void join() {
    job.barrier();
    if (job.rank() == 0) {
      job.put(UNIFORM_KEY, Boolean.toString(allStartAlike()));
    }
    job.barrier();
    isUniform = Boolean.parseBoolean(job.get(0, UNIFORM_KEY));
    if (!isUniform) {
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

  private boolean allStartAlike() {
    boolean alike = !open.isEmpty();
    for (int rank = 1; alike && rank < job.size(); rank++) {
      alike = start().equals(job.get(rank, START_KEY));
    }
    return alike;
  }

  List<Route> all() {
    return open;
  }

  boolean sharesHostWith(int peer) {
    return host.equals(job.get(peer, HOST_KEY));
  }

  /**
   * @throws UncheckedIOException if the two ranks have no transport in common
   */
  Route to(int peer) {
    StringJoiner tried = new StringJoiner(", ");
    for (Route route : open) {
      if (route.slot() == Route.SHARED_MEMORY
          ? isUniform || (sharesHostWith(peer) && route.transport().reaches(peer))
          : route.transport().reaches(peer)) {
        return route;
      }
      tried.add(route.name());
    }
    String cause =
        "it cannot be reached over " + tried + (isForced ? ": try --transport auto" : "");
    throw new UncheckedIOException(cause, new IOException(cause));
  }

  /** The route on which this rank can do a device's atomics on every rank, if there is one. */
  @Nullable Route withAtomicsForAll() {
    for (Route route : open) {
      Transport transport = route.transport();
      if (transport.hasAtomics()
          && IntStream.range(0, job.size())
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
