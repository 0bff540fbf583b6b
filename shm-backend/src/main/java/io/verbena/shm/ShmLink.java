package io.verbena.shm;

import static java.util.Objects.requireNonNull;

import io.verbena.linux.Linux;
import io.verbena.linux.MemoryFile;
import io.verbena.linux.ProcessMemory;
import io.verbena.memreg.Extents;
import io.verbena.spi.Inbox;
import io.verbena.spi.Link;
import io.verbena.spi.Transport;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The link to a rank on this host. A key is an offset in the owner's heap, which the peer maps, or
 * {@link #OTHER_MEMORY}, which the kernel copies if it is allowed to.
 */
final class ShmLink implements Link {
  static final long OTHER_MEMORY = -1;

  /** With the pauses between them, a few microseconds. */
  private static final int LOOKS = 128;

  private static final int TURNS = 4;

  final int peer;

  private final ShmTransport transport;
  private final Address address;
  private final Porch porch;
  private final Doorbell doorbell;
  private final long outLane;
  private final Channel channel;
  private final @Nullable ProcessMemory process;
  private @Nullable Extents peerHeap;
  private volatile boolean hasEnded;

  ShmLink(ShmTransport transport, int peer, Address address, long inLane) {
    this.transport = transport;
    this.peer = peer;
    this.address = address;
    int rank = transport.job.rank();
    try (MemoryFile file = MemoryFile.open(address.pid(), address.porchDescriptor())) {
      porch = new Porch(file, transport.job.size(), transport.ringCapacity);
      outLane = file.map(porch.laneOffset(rank), porch.laneBytes());
    }
    doorbell = porch.doorbell();
    channel =
        new Channel(
            rank,
            peer,
            inLane,
            outLane,
            transport.ringCapacity,
            new Distance(),
            doorbell::ringIfArmed);
    process = transport.mayCopyAcrossProcesses ? probe(address, transport.probeAddress()) : null;
    porch.knock(rank);
  }

  private static @Nullable ProcessMemory probe(Address address, long local) {
    ProcessMemory process = new ProcessMemory(address.pid());
    return process.read(address.probe(), local, Long.BYTES) == 0
            && process.write(address.probe(), local, Long.BYTES) == 0
        ? process
        : null;
  }

  int receive(Inbox inbox, int budget) {
    return channel.receive(inbox, budget);
  }

  @Override
  public long peek() {
    return channel.await(LOOKS);
  }

  @Override
  @SuppressWarnings("ThreadPriorityCheck") // The sender may need this core.
  public long peekInTurns() {
    long frame = channel.peek(1);
    for (int turn = 0; frame == 0 && turn < TURNS && !Thread.currentThread().isVirtual(); turn++) {
      Thread.yield();
      frame = channel.peek(1);
    }
    return frame;
  }

  @Override
  public int peekedBytes() {
    return channel.peekedBytes();
  }

  @Override
  public void consume() {
    channel.consume();
  }

  @Override
  public long claim(int bytes) {
    return channel.claim(bytes);
  }

  @Override
  public void commit() {
    channel.commit();
    doorbell.ringIfArmed();
  }

  @Override
  public boolean canMap() {
    return true;
  }

  @Override
  public long map(long key, long remote) {
    if (key <= 0) {
      return 0;
    }
    try {
      if (peerHeap == null) {
        peerHeap = new Extents(MemoryFile.open(address.pid(), address.heapDescriptor()));
      }
      return peerHeap.addressOf(key);
    } catch (UncheckedIOException outOfAddressSpaceOrDescriptors) {
      return 0;
    }
  }

  @Override
  public boolean canGet(long key, long localKey) {
    return key != Transport.NO_KEY && process != null;
  }

  @Override
  public boolean canPut(long key, long localKey) {
    return canGet(key, localKey);
  }

  @Override
  public void get(
      long key, long remote, long localKey, long local, long bytes, Completion completion) {
    finishCopy(requireNonNull(process).read(remote, local, bytes), completion);
  }

  @Override
  public void put(
      long key, long remote, long localKey, long local, long bytes, Completion completion) {
    finishCopy(requireNonNull(process).write(remote, local, bytes), completion);
  }

  @Override
  public boolean canConfirm() {
    return true;
  }

  @Override
  public void confirm(Completion completion) {
    completion.onCopied();
  }

  private void finishCopy(long result, Completion completion) {
    if (result == 0) {
      completion.onCopied();
    } else {
      transport.inbox.onPeerLost(
          peer, "a copy between the processes failed: " + Linux.describeError(result));
    }
  }

  /** Looks whether the peer's process has ended. One that is not yet reaped has no files. */
  boolean findEnd() {
    Path file = Path.of("/proc/" + address.pid() + "/fd/" + address.porchDescriptor());
    hasEnded = !Files.exists(file, LinkOption.NOFOLLOW_LINKS);
    return hasEnded;
  }

  boolean hasEnded() {
    return hasEnded;
  }

  void close() {
    MemoryFile.unmap(outLane, porch.laneBytes());
    porch.close();
    if (peerHeap != null) {
      peerHeap.close();
    }
  }
}
