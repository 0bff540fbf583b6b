package io.verbena.verbs;

import io.verbena.spi.Directory;
import io.verbena.spi.Heap;
import io.verbena.spi.Inbox;
import io.verbena.spi.Lifelines;
import io.verbena.spi.Link;
import io.verbena.spi.Settings;
import io.verbena.spi.Transport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Frames and remote memory over one port of an RDMA device. It has no thread: polls keep its time,
 * and no sleep lasts past the next thing to do.
 */
final class VerbsTransport implements Transport {
  /** How often quiet peers are probed, idle rings recalled and asynchronous events taken. */
  static final long BEAT_NANOS = 500_000_000;

  /** The longest sleep while a ring is lent. */
  static final int NAP_MILLIS = 1;

  private static final int POLLS_PER_CLOCK = 16;
  private static final int EAGER = 64 << 10;
  private static final int EXPOSED_EAGER = 16 << 10;

  /**
   * A read needs nothing of the sender. From this size on a transfer outlasts the time that a
   * computing sender takes to notice a request, so it writes one half while the other is read.
   */
  private static final int SHARED_COPY = 16 << 20;

  private final Directory job;
  private final Adapter adapter;
  private final Lifelines lifelines;
  private final Device device;
  private final Chain chain;
  private final LongSupplier clock;
  private final Exposures exposures;
  private final Rings rings;
  private final Links links;
  private final Switchboard switchboard;
  private final Completions completions;
  private int pollsUntilClock;
  private long lastClock;
  private long nextBeat;
  private boolean mayBeAsleep;
  private volatile int sleepMillis;
  private volatile boolean hasSlept;
  private volatile boolean hasEvent;

  /** Takes over the adapter and the lifelines. The clock gives nanoseconds. */
  VerbsTransport(
      Directory job,
      Settings settings,
      Heap heap,
      Inbox inbox,
      Adapter adapter,
      Lifelines lifelines,
      LongSupplier clock) {
    this.job = job;
    this.adapter = adapter;
    this.lifelines = lifelines;
    this.clock = clock;
    device = adapter.device;
    chain = adapter.chain;
    exposures = new Exposures(device, heap, settings);
    rings = new Rings(adapter.slabs, this::cutSleepShort);
    links = new Links(job.size(), adapter, exposures, rings, inbox);
    switchboard =
        new Switchboard(job, adapter, lifelines, exposures.registry::dropIdle, this::open);
    completions = new Completions(adapter, links, switchboard);
    lastClock = clock.getAsLong();
    nextBeat = lastClock + BEAT_NANOS;
    job.put(Address.KEY, adapter.address.encode());
  }

  @Override
  public Thresholds thresholds() {
    return new Thresholds(Adapter.FRAGMENT, EAGER, EXPOSED_EAGER, SHARED_COPY);
  }

  @Override
  public boolean reaches(int peer) {
    return addressOf(peer) != null;
  }

  /** Null if it is out of reach. */
  private @Nullable Address addressOf(int peer) {
    String published = job.get(peer, Address.KEY);
    Address address = published == null ? null : Address.decode(published);
    return address != null && address.route().gid().reaches(adapter.choice.gid()) ? address : null;
  }

  @Override
  public boolean hasAtomics() {
    return adapter.atomics != Trial.Atomics.NONE;
  }

  @Override
  public Link link(int peer) {
    VerbsLink link = links.to(peer);
    if (link == null) {
      link = open(peer);
      switchboard.greet(peer);
    }
    return link;
  }

  private VerbsLink open(int peer) {
    Address address = addressOf(peer);
    if (address == null) {
      String cause = "it has no port that " + adapter.choice.describe() + " reaches";
      throw new UncheckedIOException(cause, new IOException(cause));
    }
    VerbsLink link = links.add(peer, address);
    keepTime();
    switchboard.call(link);
    cutSleepShort();
    return link;
  }

  @Override
  public int poll(int budget) {
    chain.endBurst();
    int work = completions.reap();
    if (--pollsUntilClock < 0 || hasSlept || exposures.registry.hasStale()) {
      doChores();
    }
    work += links.poll(budget);
    chain.post();
    int error = adapter.receives.replenish();
    return error == 0 ? work : work + failAll("ibv_post_srq_recv", error);
  }

  private int failAll(String function, int error) {
    links.failAll(Causes.ofCall(function, error));
    return 1;
  }

  private void doChores() {
    pollsUntilClock = POLLS_PER_CLOCK;
    if (hasSlept) {
      hasSlept = false;
    }
    if (exposures.registry.hasStale()) {
      exposures.registry.dropStale();
    }
    keepTime();
    boolean isBeat = lastClock - nextBeat >= 0;
    if (isBeat || hasEvent) {
      hasEvent = false;
      completions.takeEvents();
    }
    if (isBeat) {
      nextBeat = lastClock + BEAT_NANOS;
      rings.startPeriod();
      links.onBeat();
    }
  }

  private void keepTime() {
    long now = clock.getAsLong();
    switchboard.repeatGreetings(now - lastClock);
    lastClock = now;
  }

  @Override
  public boolean needsPoll() {
    return !chain.isEmpty() || links.needsPoll() || exposures.registry.hasStale();
  }

  @Override
  public long expose(long address, long bytes, @Nullable MemorySegment owner, Use use) {
    return exposures.expose(address, bytes, owner, use);
  }

  @Override
  public void conceal(long key) {
    if (key != NO_KEY) {
      exposures.conceal(key);
    }
  }

  @Override
  public void prepareSleep() {
    mayBeAsleep = true;
    rings.startPeriod();
    links.recallRings();
    chain.post();
    int error = device.arm();
    if (error != 0) {
      failAll("ibv_req_notify_cq", error);
    }
    long nanos = switchboard.isCalling() ? Switchboard.FIRST_PAUSE_NANOS : nextBeat - lastClock;
    long millis = rings.anyIsLent() ? 0 : TimeUnit.NANOSECONDS.toMillis(Math.max(nanos, 0));
    sleepMillis = (int) millis + NAP_MILLIS;
  }

  /** Something has begun that needs polls sooner than the prepared sleep would allow. */
  private void cutSleepShort() {
    if (mayBeAsleep) {
      mayBeAsleep = false;
      device.wake();
    }
  }

  @Override
  public void sleep() {
    if (device.sleep(sleepMillis)) {
      hasEvent = true;
    }
    hasSlept = true;
  }

  @Override
  public void wake() {
    device.wake();
  }

  /** The program may free its memory next, so peers lose their access to it too. */
  @Override
  public void halt() {
    links.halt();
    exposures.registry.close();
  }

  @Override
  public void close() {
    halt();
    lifelines.close();
    adapter.close();
  }
}
