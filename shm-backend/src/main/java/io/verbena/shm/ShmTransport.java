package io.verbena.shm;

import io.verbena.linux.MemoryFile;
import io.verbena.memreg.SharedHeap;
import io.verbena.spi.Directory;
import io.verbena.spi.Heap;
import io.verbena.spi.Inbox;
import io.verbena.spi.Link;
import io.verbena.spi.Setting;
import io.verbena.spi.Settings;
import io.verbena.spi.Transport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Frames through rings in shared memory, between ranks on one host. */
final class ShmTransport implements Transport {
  private static final int LARGEST_RING = 256 << 10;
  private static final int SMALLEST_RING = 32 << 10;

  /** Rings shrink in large jobs, so that a rank that hears from all stays near this total. */
  private static final int RING_BUDGET = 4 << 20;

  private static final int FRAGMENT = 32 << 10;
  private static final int EAGER = 64 << 10;
  private static final int EXPOSED_EAGER = 32 << 10;
  private static final int SHARED_COPY = 16 << 10;

  /** Up to this, two copies through the ring beat the kernel's one, which pins each page. */
  private static final long KERNEL_COPY_ABOVE = 128 << 10;

  final Directory job;
  final Inbox inbox;
  final int ringCapacity;
  final boolean mayCopyAcrossProcesses;

  private final @Nullable SharedHeap heap;
  private final MemoryFile file = MemoryFile.create("verbena-rings");
  private final Porch porch;
  private final long whole;
  private final @Nullable ShmLink[] byPeer;
  private final long pid = ProcessHandle.current().pid();
  private final Lookout lookout = new Lookout(this::onEnded);
  private ShmLink[] open = {};

  ShmTransport(Directory job, Settings settings, Heap heap, Inbox inbox) {
    this.job = job;
    this.inbox = inbox;
    this.heap = heap instanceof SharedHeap shared ? shared : null;
    ringCapacity =
        Math.clamp(Integer.highestOneBit(RING_BUDGET / job.size()), SMALLEST_RING, LARGEST_RING);
    mayCopyAcrossProcesses = settings.get(Setting.CROSS_PROCESS_COPY).equals("auto");
    byPeer = new ShmLink[job.size()];
    porch = new Porch(file, job.size(), ringCapacity);
    file.resize(porch.laneOffset(job.size()));
    whole = file.map(0, porch.laneOffset(job.size()));
    // Peers will come this way, so find out now if /proc is missing.
    MemoryFile.open(pid, file.descriptor()).close();
    int heapDescriptor = this.heap == null ? -1 : this.heap.descriptor();
    job.put(
        Address.KEY, new Address(pid, file.descriptor(), heapDescriptor, probeAddress()).text());
  }

  long probeAddress() {
    return porch.probeAddress();
  }

  @Override
  public long expose(long address, long bytes, @Nullable MemorySegment owner, Use use) {
    long offset = heap == null ? 0 : heap.offsetOf(address, bytes);
    if (offset != 0) {
      return offset;
    }
    boolean worthIt = use == Use.WINDOW || bytes > KERNEL_COPY_ABOVE;
    return mayCopyAcrossProcesses && worthIt ? ShmLink.OTHER_MEMORY : NO_KEY;
  }

  @Override
  public Thresholds thresholds() {
    return new Thresholds(Math.min(FRAGMENT, ringCapacity / 4), EAGER, EXPOSED_EAGER, SHARED_COPY);
  }

  /** The caller knows which ranks share this host. */
  @Override
  public boolean reaches(int peer) {
    return job.get(peer, Address.KEY) != null;
  }

  @Override
  public Link link(int peer) {
    ShmLink link = byPeer[peer];
    if (link == null) {
      String address = job.get(peer, Address.KEY);
      if (address == null) {
        throw new UncheckedIOException(new IOException("it does not use shared memory"));
      }
      Address found = Address.parse(address);
      link = new ShmLink(this, peer, found, whole + porch.laneOffset(peer));
      if (found.pid() != pid) {
        lookout.watch(link);
      }
      byPeer[peer] = link;
      open = Arrays.copyOf(open, open.length + 1);
      open[open.length - 1] = link;
    }
    return link;
  }

  @Override
  public int poll(int budget) {
    if (porch.hasNewCallers()) {
      porch.admitCallers(this::admit);
    }
    int frames = 0;
    for (ShmLink link : open) {
      frames += link.receive(inbox, budget);
    }
    return frames;
  }

  /** Calls in the dead peer's name, so that a poll has only one place to look at. */
  private void onEnded(int peer) {
    porch.knock(peer);
    wake();
  }

  private void admit(int peer) {
    try {
      if (link(peer) instanceof ShmLink link && link.hasEnded()) {
        inbox.onPeerLost(peer, "its process has ended");
      }
    } catch (UncheckedIOException e) {
      inbox.onPeerLost(peer, String.valueOf(e.getMessage()));
    }
  }

  @Override
  public boolean needsPoll() {
    return false;
  }

  @Override
  public void prepareSleep() {

    porch.doorbell().arm();
  }

  @Override
  public void sleep() {
    porch.doorbell().sleep();
  }

  @Override
  public void wake() {
    porch.doorbell().ring();
  }

  @Override
  public void close() {
    lookout.stop();
    for (ShmLink link : open) {
      link.close();
    }
    MemoryFile.unmap(whole, porch.laneOffset(job.size()));
    porch.close();
    file.close();
  }
}
