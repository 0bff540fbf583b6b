package io.verbena.verbs;

import io.verbena.spi.Heap;
import io.verbena.spi.Link;
import io.verbena.spi.Memory;
import java.io.IOException;
import java.util.StringJoiner;
import java.util.concurrent.ThreadLocalRandom;

/**
 * An open device that has been seen to work, with the memory that all links share. A connection
 * needs none of its own, and the pools grow with the connections if more can be locked.
 */
final class Adapter implements AutoCloseable {
  static final int FRAGMENT = 8 << 10;
  static final int MESSAGE_BYTES = Header.BYTES + Link.HEADER_ROOM + FRAGMENT;
  static final int FIRST_SEND_BUFFERS = 16;

  private static final int FIRST_RECEIVES = 32;
  private static final int MOST_RECEIVES = 512;
  private static final int CONNECTIONS_PER_GROWTH = 4;
  private static final int MORE_RECEIVES = 16;
  private static final int MORE_SEND_BUFFERS = 4;

  /** One for every request that can be outstanding, so the queue cannot overrun. */
  private static final int COMPLETIONS =
      Chain.MOST_OUTSTANDING + MOST_RECEIVES + Datagrams.SENDS + Datagrams.RECEIVES;

  // One page holds the landmark, the word that reads of landmarks go to, and atomics' replies.
  private static final int SCRATCH = Memory.CACHE_LINE;
  private static final int REPLIES = Heap.PAGE / 2;

  final Choice choice;
  final Device device;
  final Slabs slabs;
  final Chain chain;
  final Receives receives;
  final Buffers sendBuffers = new Buffers(MESSAGE_BYTES);
  final Buffers replyWords = new Buffers(Long.BYTES);
  final Buffer scratch;
  final Transfer.Queue spareTransfers = new Transfer.Queue();
  final Datagrams datagrams;
  final Address address;
  final Trial.Atomics atomics;
  private int connections;

  private Adapter(Choice choice, Device device, Slabs slabs, int rank) throws IOException {
    this.choice = choice;
    this.device = device;
    this.slabs = slabs;
    chain = new Chain(slabs, rank);
    receives =
        new Receives(Requests.RECEIVED, MESSAGE_BYTES, MOST_RECEIVES, device::postSharedReceive);
    addBuffers(
        slabs.allocate(slabBytes(FIRST_RECEIVES, FIRST_SEND_BUFFERS), Abi.LOCAL_WRITE),
        FIRST_RECEIVES,
        FIRST_SEND_BUFFERS);
    int error = receives.replenish();
    if (error != 0) {
      throw new IOException(Causes.ofCall("ibv_post_srq_recv", error));
    }
    Slabs.Slab page = slabs.allocate(Heap.PAGE, Exposures.FULL_ACCESS);
    int pageKey = page.region().localKey();
    scratch = new Buffer(page.address() + SCRATCH, pageKey);
    replyWords.add(page.address() + REPLIES, pageKey, (Heap.PAGE - REPLIES) / Long.BYTES);
    atomics = Trial.run(device, choice, slabs, page, scratch);
    // A key with its top bit set is privileged.
    int key = ThreadLocalRandom.current().nextInt(1, Integer.MAX_VALUE);
    datagrams = new Datagrams(device, slabs, key);
    address =
        new Address(
            choice.route(), datagrams.number(), key, page.address(), page.region().remoteKey());
  }

  /** Opens the best port that works. */
  static Adapter open(Device.Driver driver, Iterable<Choice> choices, int rank) throws IOException {
    StringJoiner causes = new StringJoiner("; ");
    for (Choice choice : choices) {
      try {
        return open(driver.open(choice, COMPLETIONS, MOST_RECEIVES), choice, rank);
      } catch (IOException e) {
        causes.add(choice.port().name() + ": " + e.getMessage());
      }
    }
    throw new IOException(causes.toString());
  }

  private static Adapter open(Device device, Choice choice, int rank) throws IOException {
    Slabs slabs = new Slabs(device);
    try {
      return new Adapter(choice, device, slabs, rank);
    } catch (IOException | RuntimeException | Error e) {
      slabs.closeWithDevice();
      throw e;
    }
  }

  private long slabBytes(int forReceives, int forSends) {
    return receives.slabBytesFor(forReceives) + (long) forSends * MESSAGE_BYTES;
  }

  private void addBuffers(Slabs.Slab slab, int forReceives, int forSends) {
    receives.add(slab, forReceives);
    sendBuffers.add(
        slab.address() + receives.slabBytesFor(forReceives), slab.region().localKey(), forSends);
  }

  void onConnected() {
    if (++connections % CONNECTIONS_PER_GROWTH == 0 && receives.count() < MOST_RECEIVES) {
      Slabs.Slab slab =
          slabs.tryAllocate(slabBytes(MORE_RECEIVES, MORE_SEND_BUFFERS), Abi.LOCAL_WRITE);
      if (slab != null) {
        addBuffers(slab, MORE_RECEIVES, MORE_SEND_BUFFERS);
      }
    }
  }

  long readReply(long word) {
    long reply = Memory.getLong(word);
    return atomics == Trial.Atomics.REVERSED_REPLIES ? Long.reverseBytes(reply) : reply;
  }

  @Override
  public void close() {
    slabs.closeWithDevice();
  }
}
