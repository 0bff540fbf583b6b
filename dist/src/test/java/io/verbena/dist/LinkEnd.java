package io.verbena.dist;

import io.verbena.memreg.SharedHeap;
import io.verbena.spi.Directory;
import io.verbena.spi.Heap;
import io.verbena.spi.Inbox;
import io.verbena.spi.Link;
import io.verbena.spi.Memory;
import io.verbena.spi.Settings;
import io.verbena.spi.Threads;
import io.verbena.spi.Transport;
import io.verbena.spi.TransportProvider;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;

/**
 * A transport for two ranks, with no engine or process manager. A process has many, on one heap,
 * and one thread polls them all. Frames are numbered, and it counts those that come in order.
 */
final class LinkEnd implements Directory, Inbox {
  private static final int FRAME_BYTES = 8000;
  private static final Heap HEAP = new SharedHeap();
  private static final List<LinkEnd> ALL = new CopyOnWriteArrayList<>();

  static {
    Threads.start(
        "test",
        () -> {
          while (true) {
            ALL.forEach(LinkEnd::poll);
            LockSupport.parkNanos(5_000_000);
          }
        });
  }

  final Map<String, String> own = new ConcurrentHashMap<>();
  final Map<String, String> peers = new ConcurrentHashMap<>();
  final List<String> losses = new CopyOnWriteArrayList<>();
  volatile boolean reads = true;
  volatile int sent;
  volatile int received;

  private final int rank;
  private final Transport transport;
  private int toSend;

  LinkEnd(int rank, String name, String iface) throws IOException {
    this.rank = rank;
    Settings settings = Settings.defaults().with("--transport", name).with("--iface", iface);
    transport =
        ServiceLoader.load(TransportProvider.class).stream()
            .map(ServiceLoader.Provider::get)
            .filter(provider -> provider.name().equals(name))
            .findFirst()
            .orElseThrow()
            .open(this, settings, HEAP, this);
    ALL.add(this);
  }

  /** What it has published, as one word. */
  String card() {
    StringJoiner card = new StringJoiner(";");
    own.forEach((key, value) -> card.add(key + "=" + value));
    return card.toString();
  }

  void learn(String card) {
    for (String entry : card.split(";", -1)) {
      peers.put(entry.split("=", 2)[0], entry.split("=", 2)[1]);
    }
  }

  synchronized void send(int frames) {
    toSend += frames;
  }

  synchronized int toSend() {
    return toSend;
  }

  synchronized void close() {
    ALL.remove(this);
    reads = false;
    transport.halt();
    transport.close();
  }

  private synchronized void poll() {
    if (!reads) {
      return;
    }
    for (int turn = 0; turn < 100 && transport.poll(64) + write() > 0; turn++) {
      Thread.onSpinWait();
    }
  }

  private int write() {
    int next = sent;
    if (next == toSend || !losses.isEmpty()) {
      return 0;
    }
    Link link = transport.link(1 - rank);
    long frame = link.claim(FRAME_BYTES);
    if (frame == Link.FULL) {
      return 0;
    }
    Memory.putInt(frame, next);
    link.commit();
    link.flush(false);
    sent = next + 1;
    return 1;
  }

  @Override
  public void onFrame(int peer, long address, int bytes) {
    if (Memory.getInt(address) == received && bytes == FRAME_BYTES) {
      received = Memory.getInt(address) + 1;
    } else {
      losses.add("frame " + received + " is wrong");
    }
  }

  @Override
  public void onPeerLost(int peer, String cause) {
    losses.add(cause);
  }

  @Override
  public int rank() {
    return rank;
  }

  @Override
  public int size() {
    return 2;
  }

  @Override
  public byte[] secret() {
    return new byte[] {1, 2, 3};
  }

  @Override
  public void put(String key, String value) {
    own.put(key, value);
  }

  @Override
  public String get(int owner, String key) {
    return (owner == rank ? own : peers).get(key);
  }

  @Override
  public boolean spansHosts() {
    return true;
  }
}
