package io.verbena.verbs;

import io.verbena.spi.Memory;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** A device of a {@link Fabric}. It fails the test where a real one would be ruined. */
final class MemoryDevice implements Device {
  static final int OUT_OF_MEMORY = 12;

  /** What a device was asked to do. */
  static final class Counts {
    long posts;
    long signalled;
    long inline;
    long registrations;

    /** Calls that enter the kernel on any adapter, but for those that keep time. */
    long systemCalls;

    /** By opcode. */
    final long[] requests = new long[Abi.FETCH_AND_ADD + 1];

    final long[] bytes = new long[requests.length];
  }

  /** Posted receives, first in, first out. */
  static final class ReceiveQueue {
    private final long[] requests;
    private final MemoryDevice device;
    private int first;
    private int count;

    ReceiveQueue(MemoryDevice device, int capacity) {
      this.device = device;
      requests = new long[capacity];
    }

    int post(long request) {
      for (; request != 0; request = Memory.getLong(request + Abi.RECEIVE_NEXT)) {
        if (count == requests.length) {
          return OUT_OF_MEMORY;
        }
        requests[(first + count++) % requests.length] = request;
      }
      return 0;
    }

    /** Gives false if no receive is posted. The data follows so many bytes of header. */
    boolean receive(long from, int bytes, int header, int immediate, int queuePair) {
      if (count == 0) {
        return false;
      }
      long request = requests[first];
      first = (first + 1) % requests.length;
      count--;
      long entry = Memory.getLong(request + Abi.RECEIVE_SGE);
      long to = Memory.getLong(entry + Abi.SGE_ADDRESS);
      int room = Memory.getInt(entry + Abi.SGE_LENGTH);
      if (header + bytes > room
          || !device.allows(Memory.getInt(entry + Abi.SGE_KEY), to, room, Abi.LOCAL_WRITE)) {
        throw new AssertionError("a receive cannot take " + bytes + " bytes");
      }
      Memory.copy(from, to + header, bytes);
      long id = Memory.getLong(request + Abi.RECEIVE_ID);
      device.complete(id, Abi.SUCCESS, queuePair, header + bytes, immediate, null);
      return true;
    }
  }

  private static final class Completion {
    long id;
    int status;
    int queuePair;
    int bytes;
    int immediate;
    MemoryQueuePair sender;
    long retires;
  }

  private record Pinned(long address, long bytes, int access) {}

  final List<MemoryQueuePair> queuePairs = new ArrayList<>();
  final ReceiveQueue shared;
  Counts counts = new Counts();
  long pinnedBytes;
  int mostCompletions;
  boolean isClosed;

  /** What every post of a send gives, if it is not zero. */
  int postError;

  boolean refusesQueuePairs;

  /** How long the last sleep was allowed to take. */
  int sleepMillis;

  private final Fabric fabric;
  private final List<Pinned> regions = new ArrayList<>();
  private final ArrayDeque<Event> events = new ArrayDeque<>();
  private final Semaphore bell = new Semaphore(0);
  private final Completion[] completions;
  private int firstCompletion;
  private int madeCompletions;
  private volatile int shownCompletions;
  private boolean isArmed;

  MemoryDevice(Fabric fabric, int completionCapacity, int sharedReceives) {
    this.fabric = fabric;
    shared = new ReceiveQueue(this, sharedReceives);
    completions = new Completion[completionCapacity];
    Arrays.setAll(completions, _ -> new Completion());
  }

  Counts restartCounts() {
    try (var _ = fabric.lock.enter()) {
      counts = new Counts();
      return counts;
    }
  }

  @Override
  public Region register(long address, long bytes, int access) {
    try (var _ = fabric.lock.enter()) {
      counts.systemCalls++;
      if (bytes > fabric.lockLimit - pinnedBytes) {
        return null;
      }
      counts.registrations++;
      pinnedBytes += bytes;
      regions.add(new Pinned(address, bytes, access));
      return new Region(regions.size(), regions.size(), ~regions.size());
    }
  }

  @Override
  public void deregister(Region region) {
    try (var _ = fabric.lock.enter()) {
      counts.systemCalls++;
      pinnedBytes -= regions.set(region.localKey() - 1, null).bytes;
    }
  }

  /** A remote key is the complement of the local one. */
  boolean allows(int localKey, long address, long bytes, int access) {
    Pinned region = localKey > 0 && localKey <= regions.size() ? regions.get(localKey - 1) : null;
    return region != null
        && address >= region.address
        && address + bytes <= region.address + region.bytes
        && (region.access & access) == access;
  }

  @Override
  public QueuePair createReliable(int sends, int mostInlineBytes) throws IOException {
    try (var _ = fabric.lock.enter()) {
      if (refusesQueuePairs || fabric.queuePairBytes > fabric.lockLimit - pinnedBytes) {
        throw new IOException(Causes.ofCall("ibv_create_qp", OUT_OF_MEMORY));
      }
      pinnedBytes += fabric.queuePairBytes;
      return add(sends, Math.min(mostInlineBytes, fabric.inlineBytes), null, 0);
    }
  }

  @Override
  public QueuePair createDatagram(int sends, int receives, int key) {
    try (var _ = fabric.lock.enter()) {
      return add(sends, 0, new ReceiveQueue(this, receives), key);
    }
  }

  private QueuePair add(int sends, int inlineBytes, ReceiveQueue datagrams, int key) {
    int number = fabric.queuePairs.size();
    queuePairs.add(new MemoryQueuePair(fabric, this, number, sends, inlineBytes, datagrams, key));
    fabric.queuePairs.add(queuePairs.getLast());
    return new QueuePair(number + 1L, number, inlineBytes);
  }

  private MemoryQueuePair find(long handle) {
    return fabric.queuePairs.get((int) handle - 1);
  }

  @Override
  public void connect(
      QueuePair local, int firstSent, Route route, int remoteNumber, int firstReceived) {
    try (var _ = fabric.lock.enter()) {
      find(local.handle()).connect(remoteNumber, firstSent, firstReceived);
    }
  }

  @Override
  public long resolve(Route route) {
    return 1;
  }

  @Override
  public void destroy(QueuePair queuePair) {
    try (var _ = fabric.lock.enter()) {
      queuePairs.remove(fabric.queuePairs.set(queuePair.number(), null));
      pinnedBytes -= fabric.queuePairBytes;
    }
  }

  @Override
  public int postSend(long queuePair, long firstRequest) {
    try (var _ = fabric.lock.enter()) {
      counts.posts++;
      return postError != 0 ? postError : find(queuePair).post(firstRequest);
    }
  }

  @Override
  public int postReceive(long queuePair, long firstRequest) {
    try (var _ = fabric.lock.enter()) {
      return find(queuePair).datagrams.post(firstRequest);
    }
  }

  @Override
  public int postSharedReceive(long firstRequest) {
    try (var _ = fabric.lock.enter()) {
      int error = shared.post(firstRequest);
      for (int i = 0; i < queuePairs.size() && fabric.random == null; i++) {
        queuePairs.get(i).drainPeer();
      }
      return error;
    }
  }

  /**
   * @param sender whose slots it frees when it is polled, up to its last finished request
   */
  void complete(long id, int status, int number, int bytes, int immediate, MemoryQueuePair sender) {
    if (madeCompletions == completions.length) {
      throw new AssertionError("the completion queue has overrun");
    }
    Completion completion = completions[(firstCompletion + madeCompletions++) % completions.length];
    mostCompletions = Math.max(mostCompletions, madeCompletions);
    completion.id = id;
    completion.status = status;
    completion.queuePair = number;
    completion.bytes = bytes;
    completion.immediate = immediate;
    completion.sender = sender;
    completion.retires = sender == null ? 0 : sender.finished;
    if (fabric.random == null) {
      showAllCompletions();
    }
  }

  void showCompletion() {
    show(Math.min(shownCompletions + 1, madeCompletions));
  }

  void showAllCompletions() {
    show(madeCompletions);
  }

  private void show(int count) {
    if (count > shownCompletions) {
      shownCompletions = count;
      if (isArmed) {
        isArmed = false;
        bell.release();
      }
    }
  }

  @Override
  public int poll(long entries, int most) {
    return shownCompletions == 0 ? 0 : takeCompletions(entries, most);
  }

  private int takeCompletions(long entries, int most) {
    try (var _ = fabric.lock.enter()) {
      int shown = shownCompletions;
      int taken = Math.min(most, shown);
      for (long entry = entries;
          entry < entries + (long) taken * Abi.WC_BYTES;
          entry += Abi.WC_BYTES) {
        Completion completion = completions[firstCompletion];
        firstCompletion = (firstCompletion + 1) % completions.length;
        Memory.putLong(entry + Abi.WC_ID, completion.id);
        Memory.putInt(entry + Abi.WC_STATUS, completion.status);
        Memory.putInt(entry + Abi.WC_QP_NUMBER, completion.queuePair);
        Memory.putInt(entry + Abi.WC_LENGTH, completion.bytes);
        Memory.putInt(entry + Abi.WC_IMMEDIATE, completion.immediate);
        if (completion.sender != null) {
          completion.sender.retired = completion.retires;
        }
      }
      madeCompletions -= taken;
      shownCompletions = shown - taken;
      return taken;
    }
  }

  void raise(int type, int queuePair) {
    try (var _ = fabric.lock.enter()) {
      events.add(new Event(type, queuePair));
      bell.release();
    }
  }

  @Override
  public Event nextEvent() {
    try (var _ = fabric.lock.enter()) {
      return events.poll();
    }
  }

  @Override
  public int arm() {
    try (var _ = fabric.lock.enter()) {
      counts.systemCalls++;
      isArmed = true;
      return 0;
    }
  }

  /** Whether a sleep would end at once. */
  boolean isRung() {
    return bell.availablePermits() > 0;
  }

  @Override
  public boolean sleep(int millis) {
    sleepMillis = millis;
    try {
      if (bell.tryAcquire(millis, TimeUnit.MILLISECONDS)) {
        bell.drainPermits();
      }
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
    try (var _ = fabric.lock.enter()) {
      counts.systemCalls++;
      return !events.isEmpty();
    }
  }

  @Override
  public void wake() {
    try (var _ = fabric.lock.enter()) {
      counts.systemCalls++;
      bell.release();
    }
  }

  /** As also when its process is killed. */
  @Override
  public void close() {
    try (var _ = fabric.lock.enter()) {
      isClosed = true;
      queuePairs.forEach(queuePair -> fabric.queuePairs.set(queuePair.number, null));
      List<MemoryQueuePair> gone = List.copyOf(queuePairs);
      queuePairs.clear();
      if (fabric.random == null) {
        gone.forEach(MemoryQueuePair::drainPeer);
      }
    }
  }
}
