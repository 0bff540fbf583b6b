package io.verbena.verbs;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.verbena.memreg.Host;
import io.verbena.spi.Directory;
import io.verbena.spi.Heap;
import io.verbena.spi.Inbox;
import io.verbena.spi.Lifelines;
import io.verbena.spi.Link;
import io.verbena.spi.Memory;
import io.verbena.spi.Settings;
import io.verbena.spi.Transport;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;

/** A member of a {@link Cluster}. It checks each frame that arrives against what was sent. */
final class Rank implements Inbox, Directory {
  /** Exposed memory. */
  record Range(MemorySegment memory, long key) {
    long address() {
      return memory.address();
    }
  }

  final Transport transport;
  final Address address;
  final List<String> losses = new ArrayList<>();
  byte[] secret = {1, 2, 3};
  boolean isPaused;
  boolean isDebugged;
  int received;

  private final Cluster cluster;
  private final int rank;
  private final Heap heap = Host.openHeap();
  private final SplittableRandom contents;
  private final Map<Integer, ArrayDeque<byte[]>> backlogs = new TreeMap<>();
  private final Map<Integer, ArrayDeque<byte[]>> expected = new TreeMap<>();
  private boolean isClosed;

  Rank(Cluster cluster, int rank) throws IOException {
    this.cluster = cluster;
    this.rank = rank;
    contents = new SplittableRandom(rank);
    Settings settings = Settings.defaults();
    Adapter adapter =
        Adapter.open(cluster.driver, Choice.among(cluster.driver.ports(), settings), rank);
    address = adapter.address;
    Lifelines lifelines =
        cluster.hasLifelines ? Lifelines.open(this, settings, "verbs", () -> {}) : Lifelines.NONE;
    transport = new VerbsTransport(this, settings, heap, this, adapter, lifelines, cluster::now);
  }

  MemoryDevice device() {
    return ((Fabric) cluster.driver).devices.get(rank);
  }

  Link link(int peer) {
    return transport.link(peer);
  }

  /** Random bytes of the heap. */
  Range expose(long bytes, Transport.Use use) {
    MemorySegment memory = Memory.ALL.asSlice(heap.allocate(bytes).address(), bytes);
    memory.copyFrom(MemorySegment.ofArray(randomBytes((int) bytes)));
    return new Range(memory, transport.expose(memory.address(), bytes, null, use));
  }

  private byte[] randomBytes(int count) {
    byte[] bytes = new byte[count];
    contents.nextBytes(bytes);
    return bytes;
  }

  /** Sends a frame now or from a later poll. Some are all zeroes, like an empty ring. */
  void send(int peer, int bytes) {
    byte[] frame = contents.nextInt(8) == 0 ? new byte[bytes] : randomBytes(bytes);
    cluster.rank(peer).expected.computeIfAbsent(rank, _ -> new ArrayDeque<>()).add(frame);
    ArrayDeque<byte[]> backlog = backlogs.computeIfAbsent(peer, _ -> new ArrayDeque<>());
    backlog.add(frame);
    if (backlog.size() == 1) {
      pump(peer, backlog);
    }
  }

  void send(int peer, int bytes, int count) {
    for (int i = 0; i < count; i++) {
      send(peer, bytes);
    }
  }

  private void pump(int peer, ArrayDeque<byte[]> backlog) {
    Link link = link(peer);
    for (long room; !backlog.isEmpty() && (room = link.claim(backlog.element().length)) != 0; ) {
      byte[] frame = backlog.remove();
      MemorySegment.copy(frame, 0, Memory.ALL, JAVA_BYTE, room, frame.length);
      link.commit();
    }
    link.flush(false);
  }

  int poll(int budget) {
    int work = transport.poll(budget);
    backlogs.forEach(
        (peer, backlog) -> {
          if (!backlog.isEmpty()) {
            pump(peer, backlog);
          }
        });
    return work;
  }

  /** Takes a frame without a poll, if the link offers one. */
  boolean peek(int peer) {
    Link link = link(peer);
    long frame = link.peek();
    if (frame != 0) {
      onFrame(peer, frame, link.peekedBytes());
      link.consume();
    }
    return frame != 0;
  }

  boolean isSettled() {
    return isPaused || expected.values().stream().allMatch(ArrayDeque::isEmpty);
  }

  @Override
  public void onFrame(int peer, long frame, int bytes) {
    byte[] found = Memory.ALL.asSlice(frame, bytes).toArray(JAVA_BYTE);
    if (frame % Long.BYTES != 0 || !Arrays.equals(found, expected.get(peer).poll())) {
      throw new AssertionError("rank " + rank + " got a wrong frame of rank " + peer);
    }
    received++;
  }

  @Override
  public void onPeerLost(int peer, String cause) {
    losses.add(rank + " lost " + peer + ": " + cause);
  }

  /** Without a word to its peers. */
  void close() {
    if (!isClosed) {
      isClosed = true;
      isPaused = true;
      transport.close();
      heap.close();
    }
  }

  @Override
  public int rank() {
    return rank;
  }

  @Override
  public boolean isDebugged() {
    return isDebugged;
  }

  @Override
  public int size() {
    return cluster.size;
  }

  @Override
  public byte[] secret() {
    return secret;
  }

  @Override
  public void put(String key, String value) {
    cluster.table.put(rank + key, value);
  }

  @Override
  public String get(int owner, String key) {
    return cluster.table.get(owner + key);
  }
}
