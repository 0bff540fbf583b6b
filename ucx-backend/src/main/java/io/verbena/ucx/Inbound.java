package io.verbena.ucx;

import io.verbena.spi.Heap;
import io.verbena.spi.Memory;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;

/**
 * The packets that one progress of the worker has brought, read as records, in order for each
 * sender. The worker progresses again only when all are read, so UCX's own flow control bounds it.
 */
final class Inbound {
  private static final int FIRST_BLOCK = 128 << 10;

  /** Below this, a copy is cheaper than giving a buffer back. */
  private static final int KEEP_FROM = 256;

  /** A packet that claims to be further ahead of its turn is a stranger's. */
  private static final int MOST_AHEAD = 1 << 20;

  private static final class Packet {
    int sender;
    boolean hasRecords;
    long next;
    long end;

    /** UCX's buffer that it lies in, or zero if it was copied. */
    long borrowed;
  }

  private final long token;
  private final Heap heap;
  private final LongConsumer giveBack;
  private final int[] expected;

  /** UCP promises no order among active messages, though it keeps it on a single lane. */
  private final Map<Long, byte[]> early = new HashMap<>();

  private final List<Heap.Block> outgrown = new ArrayList<>();
  private Heap.Block block;
  private long used;
  private Packet[] packets = {};
  private int first;
  private int count;

  Inbound(long token, int ranks, Heap heap, LongConsumer giveBack) {
    this.token = token;
    this.heap = heap;
    this.giveBack = giveBack;
    expected = new int[ranks];
    block = heap.allocate(FIRST_BLOCK);
  }

  /** Takes a packet, or drops it if it is not the job's. Tells whether it has kept the buffer. */
  boolean offer(long data, long bytes, boolean mayKeep) {
    if (bytes < Wire.STAMP) {
      return false;
    }
    long label = Memory.getLong(data) - token;
    int sender = Wire.sender(label);
    if (sender < 0 || sender >= expected.length) {
      return false;
    }
    if (Wire.sequence(label) != expected[sender]) {
      setAside(label, data, bytes);
      return false;
    }
    boolean keep = mayKeep && bytes >= KEEP_FROM && data % Long.BYTES == 0;
    if (keep) {
      append(label, data, bytes, data);
    } else {
      long copy = reserve(bytes);
      Memory.copy(data, copy, bytes);
      append(label, copy, bytes, 0);
    }
    if (!early.isEmpty()) {
      admitEarly(sender);
    }
    return keep;
  }

  private void setAside(long label, long data, long bytes) {
    int sender = Wire.sender(label);
    if (((Wire.sequence(label) - expected[sender]) & Wire.SEQUENCE_MASK) < MOST_AHEAD) {
      early.put(
          Wire.label(sender, Wire.sequence(label), false),
          Memory.ALL.asSlice(data, bytes).toArray(ValueLayout.JAVA_BYTE));
    }
  }

  private void admitEarly(int sender) {
    for (byte[] due; (due = early.remove(Wire.label(sender, expected[sender], false))) != null; ) {
      long copy = reserve(due.length);
      Memory.ALL.asSlice(copy, due.length).asByteBuffer().put(due);
      append(Memory.getLong(copy) - token, copy, due.length, 0);
    }
  }

  private long reserve(long bytes) {
    if (used + bytes > block.bytes()) {
      Heap.Block larger = heap.allocate(Math.max(2 * block.bytes(), bytes));
      outgrown.add(block);
      block = larger;
      used = 0;
    }
    long address = block.address() + used;
    used += Memory.alignUp(bytes, Long.BYTES);
    return address;
  }

  private void append(long label, long address, long bytes, long borrowed) {
    if (count == packets.length) {
      grow();
    }
    Packet packet = packets[count++];
    packet.sender = Wire.sender(label);
    packet.hasRecords = Wire.hasRecords(label);
    packet.next = address + Wire.STAMP;
    packet.end = address + bytes;
    packet.borrowed = borrowed;
    expected[packet.sender] = (Wire.sequence(label) + 1) & Wire.SEQUENCE_MASK;
  }

  private void grow() {
    packets = Arrays.copyOf(packets, 2 * count + 16);
    for (int i = count; i < packets.length; i++) {
      packets[i] = new Packet();
    }
  }

  boolean isEmpty() {
    return count == 0;
  }

  /** This and the next three describe the first record. */
  int sender() {
    return packets[first].sender;
  }

  int kind() {
    Packet packet = packets[first];
    return packet.hasRecords ? Wire.kind(Memory.getLong(packet.next)) : Wire.FRAME;
  }

  long body() {
    Packet packet = packets[first];
    return packet.hasRecords ? packet.next + Wire.RECORD_HEADER : packet.next;
  }

  int bodyBytes() {
    Packet packet = packets[first];
    return packet.hasRecords
        ? Wire.bodyBytes(Memory.getLong(packet.next))
        : (int) (packet.end - packet.next);
  }

  void consume() {
    Packet packet = packets[first];
    if (packet.hasRecords && (packet.next += Wire.recordBytes(bodyBytes())) < packet.end) {
      return;
    }
    if (packet.borrowed != 0) {
      giveBack.accept(packet.borrowed);
    }
    if (++first == count) {
      first = 0;
      count = 0;
      used = 0;
      while (!outgrown.isEmpty()) {
        heap.free(outgrown.removeLast());
      }
    }
  }

  void close() {
    while (!isEmpty()) {
      consume();
    }
    heap.free(block);
  }
}
