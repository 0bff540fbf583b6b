package io.verbena.ucx;

import io.verbena.spi.Link;
import io.verbena.spi.Memory;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/**
 * The exchange of UCX's packed keys with one peer. One is asked for on its first use, and the most
 * recently used are kept. None can be stale, since a peer never uses a key for other memory.
 */
final class RemoteKeys {
  private static final int MOST_IDLE = 128;

  /** Where its records go. */
  interface Sender {
    long claim(int kind, int bytes);

    void commit();
  }

  /** What is known of one of the peer's keys. */
  static final class Entry {
    final long key;

    /** UCX's, or zero until the peer has answered. */
    long handle;

    long address;
    long bytes;
    private int users;

    private Entry(long key) {
      this.key = key;
    }
  }

  private final Endpoint endpoint;
  private final Regions regions;

  /** The most recently used is last. */
  private final List<Entry> cached = new ArrayList<>();

  private final ArrayDeque<Entry> toAsk = new ArrayDeque<>();
  private final ArrayDeque<Entry> asked = new ArrayDeque<>();
  private final ArrayDeque<Long> toAnswer = new ArrayDeque<>();

  RemoteKeys(Endpoint endpoint, Regions regions) {
    this.endpoint = endpoint;
    this.regions = regions;
  }

  /** The entry stays valid until it is released. */
  Entry acquire(long key) {
    int last = cached.size() - 1;
    int index = last;
    while (index >= 0 && cached.get(index).key != key) {
      index--;
    }
    if (index < 0) {
      add(key);
    } else if (index < last) {
      cached.add(cached.remove(index));
    }
    Entry entry = cached.getLast();
    entry.users++;
    return entry;
  }

  private void add(long key) {
    if (cached.size() == MOST_IDLE) {
      release(cached.removeFirst());
    }
    Entry entry = new Entry(key);
    // The cache counts as a user.
    entry.users = 1;
    cached.add(entry);
    toAsk.addLast(entry);
  }

  void release(Entry entry) {
    if (--entry.users == 0 && entry.handle != 0) {
      Native.call(Ucp.DESTROY_KEY, entry.handle);
    }
  }

  boolean hasRecordsToWrite() {
    return !toAsk.isEmpty() || !toAnswer.isEmpty();
  }

  /** Writes the questions and answers that there is room for, and counts them. */
  int write(Sender sender) {
    int written = 0;
    for (; !toAnswer.isEmpty() && answer(sender, toAnswer.getFirst()); written++) {
      toAnswer.removeFirst();
    }
    for (; !toAsk.isEmpty() && ask(sender, toAsk.getFirst().key); written++) {
      asked.addLast(toAsk.removeFirst());
    }
    return written;
  }

  private static boolean ask(Sender sender, long key) {
    long body = sender.claim(Wire.ASK, Long.BYTES);
    if (body == Link.FULL) {
      return false;
    }
    Memory.putLong(body, key);
    sender.commit();
    return true;
  }

  private boolean answer(Sender sender, long key) {
    // Making room may drop idle registrations, so the key is looked up again afterwards.
    Regions.Region region = regions.find(key);
    long body =
        sender.claim(Wire.ANSWER, Wire.ANSWER_PACKED + (region == null ? 0 : region.packedBytes));
    if (body == Link.FULL) {
      return false;
    }
    region = regions.find(key);
    Memory.putLong(body + Wire.ANSWER_BYTES, region == null ? 0 : region.bytes);
    if (region != null) {
      Memory.putLong(body + Wire.ANSWER_ADDRESS, region.address);
      Memory.copy(region.packedKey, body + Wire.ANSWER_PACKED, region.packedBytes);
    }
    sender.commit();
    return true;
  }

  void onAsk(long body) {
    toAnswer.addLast(Memory.getLong(body));
  }

  void onAnswer(long body) {
    Entry entry = asked.removeFirst();
    entry.address = Memory.getLong(body + Wire.ANSWER_ADDRESS);
    entry.bytes = Memory.getLong(body + Wire.ANSWER_BYTES);
    if (entry.bytes == 0) {
      endpoint.fail("it exposes no memory under the key " + entry.key);
    } else {
      entry.handle = endpoint.unpack(body + Wire.ANSWER_PACKED);
    }
  }

  void close() {
    while (!cached.isEmpty()) {
      release(cached.removeLast());
    }
  }
}
