package io.verbena.memreg;

import io.verbena.spi.Heap;
import io.verbena.spi.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.SequencedSet;

/**
 * Segments on a heap that are freed when they are unreachable. The heap stays open as long as one
 * of them lives. Any thread may call.
 */
final class CollectedHeap {
  /** The collector does not see this memory, so it is asked to run when so much is held. */
  static final long FIRST_LIMIT = 128 << 20;

  private static final long SLAB_BYTES = 64 << 10;
  private static final long CLEANER_MILLIS = 10;

  /** A block in equal slots. A large segment has one to itself. */
  private static final class Slab {
    final Heap.Block block;
    final long slotBytes;
    final BitSet used = new BitSet();

    Slab(Heap.Block block, long slotBytes) {
      this.block = block;
      this.slotBytes = slotBytes;
    }

    boolean isFull() {
      return used.nextClearBit(0) >= SLAB_BYTES / slotBytes;
    }
  }

  final Heap heap;
  private final Map<Long, SequencedSet<Slab>> withRoom = new HashMap<>();
  private long heldBytes;
  private long limit = FIRST_LIMIT;
  private long freedSegments;
  private boolean isRetired;

  CollectedHeap(Heap heap) {
    this.heap = heap;
  }

  synchronized long heldBytes() {
    return heldBytes;
  }

  /** Makes room for so many bytes more, by a collection if one is due. */
  synchronized void prepareFor(long bytes) {
    if (heldBytes > 0 && bytes > limit - heldBytes) {
      collect();
      limit = Math.max(FIRST_LIMIT, 2 * heldBytes + bytes);
    }
  }

  /** Returns when the JDK's cleaner has stopped freeing what the collection has found. */
  synchronized void collect() {
    System.gc();
    try {
      long before;
      do {
        before = freedSegments;
        wait(CLEANER_MILLIS);
      } while (freedSegments != before);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @SuppressWarnings("restricted")
  synchronized MemorySegment allocate(long bytes) {
    boolean isAlone = bytes > SLAB_BYTES / 2;
    Slab slab = isAlone ? open(bytes) : slabWithRoomFor(bytes);
    int slot = slab.used.nextClearBit(0);
    slab.used.set(slot);
    if (!isAlone && slab.isFull()) {
      withRoom(slab.slotBytes).remove(slab);
    }
    MemorySegment segment =
        MemorySegment.ofAddress(slab.block.address() + slot * slab.slotBytes)
            .reinterpret(bytes, Arena.ofAuto(), _ -> free(slab, slot));
    return isAlone && slab.block.isZeroed() ? segment : segment.fill((byte) 0);
  }

  private SequencedSet<Slab> withRoom(long slotBytes) {
    return withRoom.computeIfAbsent(slotBytes, _ -> new LinkedHashSet<>());
  }

  private Slab slabWithRoomFor(long bytes) {
    long slotBytes = 2 * Long.highestOneBit(Math.max(bytes, Memory.CACHE_LINE) - 1);
    SequencedSet<Slab> slabs = withRoom(slotBytes);
    if (slabs.isEmpty()) {
      slabs.add(open(slotBytes));
    }
    return slabs.getFirst();
  }

  private Slab open(long slotBytes) {
    Heap.Block block = heap.allocate(Math.max(slotBytes, SLAB_BYTES));
    heldBytes += block.bytes();
    return new Slab(block, slotBytes);
  }

  private synchronized void free(Slab slab, int slot) {
    freedSegments++;
    slab.used.clear(slot);
    if (!slab.used.isEmpty()) {
      withRoom(slab.slotBytes).add(slab);
      return;
    }
    if (withRoom.containsKey(slab.slotBytes)) {
      withRoom(slab.slotBytes).remove(slab);
    }
    heldBytes -= slab.block.bytes();
    heap.free(slab.block);
    limit = Math.clamp(4 * heldBytes, FIRST_LIMIT, limit);
    closeIfUnused();
  }

  /**
   * Closes the heap, now or when the last segment is freed. Nothing may be allocated afterwards.
   */
  synchronized void retire() {
    isRetired = true;
    closeIfUnused();
  }

  private void closeIfUnused() {
    if (isRetired && heldBytes == 0) {
      heap.close();
    }
  }
}
