package io.verbena.verbs;

import io.verbena.spi.Memory;
import java.util.function.LongToIntFunction;

/**
 * The buffers of a receive queue. Each follows a cache line with its own work request, which is
 * written once. They go back to the device in chains.
 */
final class Receives {
  private static final int PREFIX = Memory.CACHE_LINE;
  private static final int CHAIN = 4;

  private final int kind;
  private final int bytes;
  private final LongToIntFunction post;
  private final Buffer[] buffers;
  private int count;
  private long firstReturned;
  private int returned;

  /**
   * @param kind of the ids of its {@link Requests}
   * @param bytes of a buffer, in whole cache lines
   */
  Receives(int kind, int bytes, int most, LongToIntFunction post) {
    this.kind = kind;
    this.bytes = bytes;
    this.post = post;
    buffers = new Buffer[most];
  }

  long slabBytesFor(int more) {
    return (long) more * (PREFIX + bytes);
  }

  void add(Slabs.Slab slab, int more) {
    for (int i = 0; i < more; i++) {
      long request = slab.address() + slabBytesFor(i);
      long entry = request + Abi.RECEIVE_BYTES;
      Buffer buffer = new Buffer(request + PREFIX, slab.region().localKey());
      Memory.putLong(request + Abi.RECEIVE_ID, Requests.id(kind, 0, count));
      Memory.putLong(request + Abi.RECEIVE_SGE, entry);
      Memory.putInt(request + Abi.RECEIVE_SGE_COUNT, 1);
      Memory.putLong(entry + Abi.SGE_ADDRESS, buffer.address);
      Memory.putInt(entry + Abi.SGE_LENGTH, bytes);
      Memory.putInt(entry + Abi.SGE_KEY, buffer.localKey);
      buffers[count++] = buffer;
      giveBack(buffer);
    }
  }

  int count() {
    return count;
  }

  Buffer filledBy(long id) {
    return buffers[Requests.countOf(id)];
  }

  void giveBack(Buffer buffer) {
    long request = buffer.address - PREFIX;
    Memory.putLong(request + Abi.RECEIVE_NEXT, firstReturned);
    firstReturned = request;
    returned++;
  }

  /** Posts what was given back, if that is worth a call. Gives zero or an errno. */
  int replenish() {
    if (returned < CHAIN) {
      return 0;
    }
    long first = firstReturned;
    firstReturned = 0;
    returned = 0;
    return post.applyAsInt(first);
  }
}
