package io.verbena.ucx;

import static java.util.Objects.requireNonNull;

import io.verbena.memreg.Neighbours;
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
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Frames as active messages, and gets and puts, over one UCP worker. */
final class UcxTransport implements Transport {
  /** A closed endpoint's operations end without the peer, so this is only a backstop. */
  private static final long DRAIN_NANOS = 2_000_000_000;

  private static final int PEEKS = 128;
  private static final int PEEKS_BY_SYSTEM_CALL = 16;

  final Worker worker;
  final Regions regions;
  final boolean hasDevice;

  /** Changes whenever the rank looks for frames, which ends a burst of sends. */
  int round;

  private final Context context;
  private final Directory job;
  private final Inbox inbox;
  private final Inbound inbound;
  private final Packets packets;
  private final Address address;
  private final Lifelines lifelines;
  private final long token;
  private final @Nullable UcxLink[] byPeer;
  private final List<UcxLink> links = new ArrayList<>();
  private final List<UcxLink> active = new ArrayList<>();
  private final BitSet unreachable = new BitSet();

  /** Whether a link has work for a poll that no event of UCX's will announce. */
  private boolean hasHeldWork;

  private volatile boolean hasBrokenLifeline;

  UcxTransport(Context context, Directory job, Settings settings, Heap heap, Inbox inbox)
      throws IOException {
    this.context = context;
    this.job = job;
    this.inbox = inbox;
    byPeer = new UcxLink[job.size()];
    token = Wire.token(job.secret());
    hasDevice = context.has(Medium.RDMA);
    long budget = LockedMemory.budget(context);
    worker = new Worker(context, token, job.size(), heap, this::onFailure);
    inbound = worker.inbound;
    regions = new Regions(context, worker, heap, settings, budget);
    Medium roomiest = hasDevice ? Medium.RDMA : Medium.TCP;
    packets = new Packets(heap, regions, roomiest.packetBytes, hasDevice);
    if (!packets.grow()) {
      release();
      throw new IOException("UCX cannot register buffers. Raise 'ulimit -l'");
    }
    try {
      lifelines = Lifelines.open(job, settings, "ucx", this::onLifelineBroken);
    } catch (IOException e) {
      release();
      throw e;
    }
    address = new Address(Neighbours.identity(), context.media, worker.address());
    address.publish(job);
  }

  @Override
  public Thresholds thresholds() {
    return context.media.iterator().next().thresholds();
  }

  @Override
  public boolean reaches(int peer) {
    Address other = Address.of(job, peer);
    return other != null && address.mediumTo(other) != null;
  }

  @Override
  public Link link(int peer) {
    UcxLink link = byPeer[peer];
    try {
      return link != null ? link : connect(peer);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  private UcxLink connect(int peer) throws IOException {
    Address other = Address.of(job, peer);
    Medium medium = other == null ? null : address.mediumTo(other);
    if (other == null || medium == null) {
      throw new IOException("it has none of this rank's UCX transports. " + Context.remedy());
    }
    UcxLink link = new UcxLink(this, peer, other.worker(), medium);
    byPeer[peer] = link;
    links.add(link);
    // UCX notices a death late over RDMA, and over shared memory only once the process is reaped.
    // It never notices a cut while its TCP has data in flight.
    lifelines.attach(peer);
    return link;
  }

  Outbound outbound(Endpoint endpoint, Medium medium) {
    return new Outbound(
        endpoint, packets, token, job.rank(), Math.min(medium.packetBytes, packets.capacity));
  }

  private void onFailure(int peer, int status) {
    UcxLink link = byPeer[peer];
    if (link != null) {
      link.endpoint.fail(status);
    }
  }

  private void onLifelineBroken() {
    hasBrokenLifeline = true;
    wake();
  }

  /** RDMA may work where no lifeline can be made, so UCX is then left to judge. */
  private void failBrokenLinks() {
    hasBrokenLifeline = false;
    for (Lifelines.Break broken; (broken = lifelines.nextBreak()) != null; ) {
      UcxLink link = byPeer[broken.peer()];
      if (link != null && (broken.wasConnected() || link.medium != Medium.RDMA)) {
        link.endpoint.fail(broken.cause());
      }
    }
  }

  /** Has polls attend to a link, until it is idle. */
  void activate(UcxLink link) {
    hasHeldWork = true;
    if (!link.isActive) {
      link.isActive = true;
      active.add(link);
    }
  }

  @Override
  public int poll(int budget) {
    round++;
    int work = hasHeldWork ? advanceLinks() : 0;
    if (inbound.isEmpty()) {
      work += progress();
    }
    for (; budget > 0 && !inbound.isEmpty(); budget--, work++) {
      deliver();
    }
    if (hasBrokenLifeline) {
      failBrokenLinks();
    }
    if (!active.isEmpty()) {
      work += advanceLinks();
    }
    if (regions.hasStale()) {
      regions.dropStale();
    }
    return work;
  }

  private int progress() {
    int work = worker.progress();
    if (work != 0) {
      worker.sleeper.disturb();
    }
    return work;
  }

  private void deliver() {
    int sender = inbound.sender();
    UcxLink link = byPeer[sender];
    link = link != null ? link : connectBack(sender);
    if (link != null && !link.isLost) {
      int kind = inbound.kind();
      if (kind == Wire.FRAME) {
        inbox.onFrame(sender, inbound.body(), inbound.bodyBytes());
      } else {
        link.onRecord(kind, inbound.body());
      }
    }
    inbound.consume();
  }

  /** Only through an endpoint of its own does a rank learn that a sender has died. */
  private @Nullable UcxLink connectBack(int sender) {
    if (unreachable.get(sender)) {
      return null;
    }
    try {
      return connect(sender);
    } catch (IOException e) {
      unreachable.set(sender);
      inbox.onPeerLost(sender, String.valueOf(e.getMessage()));
      return null;
    }
  }

  /** A completion may activate any link, so the list can grow meanwhile. */
  private int advanceLinks() {
    hasHeldWork = false;
    int work = 0;
    for (int index = 0; index < active.size(); ) {
      UcxLink link = active.get(index);
      work += link.endpoint.hasFailed() ? reportLoss(link) : link.advance();
      if (link.isLost || link.isIdle()) {
        link.isActive = false;
        active.set(index, active.getLast());
        active.removeLast();
      } else {
        index++;
      }
    }
    return work;
  }

  private int reportLoss(UcxLink link) {
    if (link.isLost) {
      return 0;
    }
    link.isLost = true;
    // The rank may go on, and use the memory of the gets and puts again.
    link.abort();
    drain(link, System.nanoTime());
    link.dropPackets();
    inbox.onPeerLost(link.peer, requireNonNull(link.endpoint.failure()));
    return 1;
  }

  /** The address of that peer's next frame, if it is the next of all and comes soon, or zero. */
  long peek(int peer, Medium medium) {
    round++;
    int tries = medium == Medium.TCP ? PEEKS_BY_SYSTEM_CALL : PEEKS;
    while (inbound.isEmpty()) {
      if (!active.isEmpty() || tries-- == 0) {
        return 0;
      }
      progress();
    }
    return !hasHeldWork && inbound.sender() == peer && inbound.kind() == Wire.FRAME
        ? inbound.body()
        : 0;
  }

  @Override
  public boolean needsPoll() {
    return hasHeldWork
        || hasBrokenLifeline
        || !inbound.isEmpty()
        || worker.sleeper.isOutdated()
        || regions.hasStale();
  }

  @Override
  public long expose(long address, long bytes, @Nullable MemorySegment owner, Use use) {
    return regions.expose(address, bytes, owner, use);
  }

  @Override
  public void conceal(long key) {
    regions.conceal(key);
  }

  @Override
  public void prepareSleep() {
    worker.sleeper.prepare();
  }

  @Override
  public void sleep() {
    worker.sleeper.sleep();
  }

  @Override
  public void wake() {
    worker.sleeper.wake();
  }

  /** Idle endpoints stay open, or a peer that has not halted yet would take this rank for lost. */
  @Override
  public void halt() {
    worker.stopListening();
    for (UcxLink link : links) {
      if (link.mayTouchMemory()) {
        link.abort();
      }
    }
    long start = System.nanoTime();
    for (UcxLink link : links) {
      drain(link, start);
    }
  }

  private void drain(UcxLink link, long start) {
    while (link.mayTouchMemory() && System.nanoTime() - start < DRAIN_NANOS) {
      progress();
      link.drain();
    }
  }

  /** Without any progress, in which UCX would serve a peer's put to memory that may be gone. */
  @Override
  public void close() {
    lifelines.close();
    for (UcxLink link : links) {
      link.close();
    }
    release();
    context.close();
  }

  private void release() {
    worker.close();
    packets.close();
    regions.close();
  }
}
