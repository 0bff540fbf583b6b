package io.verbena.core;

import io.verbena.ErrorKind;
import io.verbena.spi.Heap;
import io.verbena.spi.Inbox;
import io.verbena.spi.ProcessManager;
import io.verbena.spi.Settings;
import io.verbena.spi.Transport;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** All of a rank's transports as one: those of its job, and those of any {@link Circle}s. */
final class Routes {
  private static final long WAKE_NANOS = 100_000;

  /** Known once the job is joined. */
  JobLayout layout = new JobLayout(false, false, false, new int[0]);

  final Seat seat;

  private final ProcessManager job;
  private final Mesh own;
  private final ReentrantLock sleeping = new ReentrantLock();
  private Transport[] transports = {};

  /** One for each transport but the first. */
  private volatile List<Sentinel> sentinels = List.of();

  Routes(ProcessManager job, Settings settings, Heap heap, Inbox inbox) {
    this.job = job;
    own = new Mesh(settings, heap, inbox, true);
    seat = Seat.here(job, settings, heap, own.openSharedMemory(job));
    Census.enter(job, seat);
  }

  /** Meets the other ranks, and opens the remaining transports if the job needs them. */
  void join() {
    layout = Census.take(job);
    if (layout.needsNetwork()) {
      own.openNetwork(job, layout);
      String obstacle = own.obstacle(layout);
      if (obstacle != null) {
        throw new Fault(ErrorKind.START, obstacle).inCall(job.rank(), "init()");
      }
      job.barrier();
    }
    add(own);
  }

  /** Polls its transports from now on. */
  void add(Mesh mesh) {
    List<Sentinel> more = new ArrayList<>(sentinels);
    for (Route route : mesh.open) {
      transports = Arrays.copyOf(transports, transports.length + 1);
      transports[transports.length - 1] = route.transport();
      if (transports.length > 1) {
        route.transport().prepareSleep();
        more.add(new Sentinel(route.transport(), transports[0]));
      }
    }
    sentinels = more;
    wake();
  }

  /** Halts the transports of a circle, and returns once no thread sleeps on them. */
  void remove(Mesh mesh) {
    List<Transport> kept = new ArrayList<>(List.of(transports));
    List<Sentinel> watching = new ArrayList<>(sentinels);
    List<Sentinel> dismissed = new ArrayList<>();
    for (Route route : mesh.open) {
      int index = kept.indexOf(route.transport());
      kept.remove(index).halt();
      dismissed.add(watching.remove(index - 1));
    }
    transports = kept.toArray(new Transport[0]);
    sentinels = watching;
    while (!sleeping.tryLock()) {
      wake();
      LockSupport.parkNanos(WAKE_NANOS);
    }
    sleeping.unlock();
    dismissed.forEach(Sentinel::stop);
  }

  /** Those of the job. */
  List<Route> all() {
    return own.open;
  }

  /**
   * @throws UncheckedIOException if the two ranks have no transport in common
   */
  Route to(int peer) {
    return own.to(job.rank(), peer, layout);
  }

  /** The route on which this rank can do a device's atomics on all of these, if there is one. */
  @Nullable Route withAtomicsFor(Roster ranks) {
    for (Route route : own.open) {
      Transport transport = route.transport();
      if (transport.hasAtomics()
          && !ranks.hasStrangers()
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

  /** Sleeps until any transport may have work. It alone is called without the engine's lock. */
  void sleep() {
    sleeping.lock();
    try {
      List<Sentinel> posted = sentinels;
      for (int index = 0; index < posted.size(); index++) {
        posted.get(index).post();
      }
      own.open.getFirst().transport().sleep();
      for (int index = 0; index < posted.size(); index++) {
        posted.get(index).recall();
      }
    } finally {
      sleeping.unlock();
    }
  }

  void wake() {
    if (!own.open.isEmpty()) {
      own.open.getFirst().transport().wake();
    }
  }

  void halt() {
    for (Transport transport : transports) {
      transport.halt();
    }
  }

  /** Closes the job's own. Each circle then closes its. */
  void close() {
    for (Sentinel sentinel : sentinels) {
      sentinel.stop();
    }
    own.close();
  }
}
