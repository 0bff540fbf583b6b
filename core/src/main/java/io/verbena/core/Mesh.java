package io.verbena.core;

import io.verbena.spi.Directory;
import io.verbena.spi.Heap;
import io.verbena.spi.Inbox;
import io.verbena.spi.Setting;
import io.verbena.spi.Settings;
import io.verbena.spi.TransportProvider;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * The transports that are open among one set of processes, and the choice for each peer: the first
 * that both ends have and that reaches. Processes that fit in shared memory open no other.
 */
final class Mesh {
  final List<Route> open = new CopyOnWriteArrayList<>();

  private final Settings settings;
  private final Heap heap;
  private final Inbox inbox;
  private final boolean isOfJob;
  private final String chosen;
  private final StringJoiner causes = new StringJoiner("; ");

  Mesh(Settings settings, Heap heap, Inbox inbox, boolean isOfJob) {
    this.settings = settings;
    this.heap = heap;
    this.inbox = inbox;
    this.isOfJob = isOfJob;
    chosen = settings.get(Setting.TRANSPORT);
  }

  /** Tells whether it is open. */
  boolean openSharedMemory(Directory peers) {
    return tryOpen(Route.SHARED_MEMORY, peers);
  }

  void openNetwork(Directory peers, JobLayout layout) {
    for (int slot = 0; slot < Route.NAMES.size(); slot++) {
      if (slot != Route.SHARED_MEMORY) {
        tryOpen(slot, new Spread(peers, layout.spansMachines()));
      }
    }
  }

  /** A directory, with what has been found out about its ranks. */
  private record Spread(Directory whole, boolean spansHosts) implements Directory {
    @Override
    public int rank() {
      return whole.rank();
    }

    @Override
    public int size() {
      return whole.size();
    }

    @Override
    public byte[] secret() {
      return whole.secret();
    }

    @Override
    public void put(String key, String value) {
      whole.put(key, value);
    }

    @Override
    public @Nullable String get(int rank, String key) {
      return whole.get(rank, key);
    }

    @Override
    public boolean isDebugged() {
      return whole.isDebugged();
    }
  }

  private boolean tryOpen(int slot, Directory peers) {
    String name = Route.NAMES.get(slot);
    try {
      return (chosen.equals(Setting.AUTO) || chosen.equals(name))
          && open.add(new Route(slot, provider(name).open(peers, settings, heap, inbox), isOfJob));
    } catch (IOException e) {
      causes.add("the " + name + " transport is not available: " + e.getMessage());
      return false;
    }
  }

  private static TransportProvider provider(String name) throws IOException {
    TransportProvider provider = TransportProvider.named(name);
    if (provider == null) {
      throw new IOException("its jar is not on the class path");
    }
    return provider;
  }

  /** Why the transports that the layout needs are not open, or null. */
  @Nullable String obstacle(JobLayout layout) {
    boolean lacksNetwork =
        layout.hosts().length > 0
            && chosen.equals(Setting.AUTO)
            && !open.isEmpty()
            && open.getLast().slot() == Route.SHARED_MEMORY;
    return open.isEmpty() || lacksNetwork ? causes.toString() : null;
  }

  /**
   * @throws UncheckedIOException if the two ranks have no transport in common
   */
  Route to(int own, int peer, JobLayout layout) {
    StringJoiner tried = new StringJoiner(", ");
    for (Route route : open) {
      if (route.slot() == Route.SHARED_MEMORY
          ? layout.hostOf(peer) == layout.hostOf(own)
              && (layout.hasSharedMemory() || route.transport().reaches(peer))
          : route.transport().reaches(peer)) {
        return route;
      }
      tried.add(route.name());
    }
    String advice =
        chosen.equals(Setting.AUTO)
            ? (causes.length() == 0 ? "" : "; " + causes)
            : ": try --transport auto";
    String cause = "it cannot be reached over " + tried + advice;
    throw new UncheckedIOException(cause, new IOException(cause));
  }

  void close() {
    for (Route route : open) {
      route.transport().close();
    }
  }
}
