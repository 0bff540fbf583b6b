package io.verbena.ucx;

import io.verbena.spi.Heap;
import io.verbena.spi.Memory;
import io.verbena.spi.Transport;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The buffers in which all links build packets. It grows with those that are in use at a time. */
final class Packets {
  private static final int SLAB_BYTES = 256 << 10;

  /** One buffer. */
  static final class Packet {
    final long address;

    /** UCX's handle of its memory, or zero. */
    final long memory;

    /** The send that still reads it. */
    long request;

    private Packet(long address, long memory) {
      this.address = address;
      this.memory = memory;
    }
  }

  private record Slab(Heap.Block block, long key) {}

  final int capacity;
  private final Heap heap;
  private final Regions regions;
  private final boolean registers;
  private final List<Slab> slabs = new ArrayList<>();
  private final ArrayDeque<Packet> free = new ArrayDeque<>();

  /**
   * @param registers whether there is a device, with which UCX would register at each large send
   */
  Packets(Heap heap, Regions regions, int capacity, boolean registers) {
    this.heap = heap;
    this.regions = regions;
    this.capacity = capacity;
    this.registers = registers;
  }

  /** Null if all are in use, and no more can be registered. */
  @Nullable Packet take() {
    Packet packet = free.pollLast();
    return packet != null || !grow() ? packet : free.pollLast();
  }

  void give(Packet packet) {
    free.addLast(packet);
  }

  boolean grow() {
    Heap.Block block = heap.allocate(SLAB_BYTES);
    long key = Transport.NO_KEY;
    if (registers) {
      key = regions.expose(block.address(), block.bytes(), null, Transport.Use.SOURCE);
      if (key == Transport.NO_KEY) {
        heap.free(block);
        return false;
      }
    }
    slabs.add(new Slab(block, key));
    long stride = Memory.alignUp(capacity, Memory.CACHE_LINE);
    for (long offset = 0; offset + stride <= block.bytes(); offset += stride) {
      free.addFirst(new Packet(block.address() + offset, regions.memory(key)));
    }
    return true;
  }

  void close() {
    for (Slab slab : slabs) {
      regions.conceal(slab.key());
      heap.free(slab.block());
    }
  }
}
