package io.verbena.memreg;

import io.verbena.spi.Heap;
import io.verbena.spi.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * An arena over a {@link Heap}. Any thread may allocate and close. Its blocks are freed after its
 * scope's clean-up actions have run, so those may still use the memory.
 */
public final class HeapArena implements Arena {
  /** Small allocations share blocks of this size. */
  private static final long SHARED_BLOCK = 64 << 10;

  private final Heap heap;

  @SuppressWarnings("MustBeClosedChecker") // Closed with this arena.
  private final Arena lifetime = Arena.ofShared();

  private final List<Heap.Block> blocks = new ArrayList<>();
  private long next;
  private long end;

  public HeapArena(Heap heap) {
    this.heap = heap;
  }

  @Override
  @SuppressWarnings("restricted")
  public synchronized MemorySegment allocate(long bytes, long alignment) {
    if (bytes < 0 || alignment <= 0 || Long.bitCount(alignment) != 1) {
      throw new IllegalArgumentException(
          "cannot allocate " + bytes + " bytes aligned to " + alignment);
    }
    if (!scope().isAlive()) {
      throw new IllegalStateException("the arena is closed");
    }
    // Buffers that share a cache line would slow each other down when two ranks write them.
    long aligned = bytes >= Memory.CACHE_LINE ? Math.max(alignment, Memory.CACHE_LINE) : alignment;
    boolean small = bytes <= SHARED_BLOCK / 4 && aligned <= Heap.PAGE;
    long address = small ? carve(bytes, aligned) : allocateAlone(bytes, aligned);
    return MemorySegment.ofAddress(address).reinterpret(bytes, lifetime, null);
  }

  private long carve(long bytes, long alignment) {
    long address = Memory.alignUp(next, alignment);
    if (address + bytes >= end) {
      address = allocateAlone(SHARED_BLOCK, alignment);
      end = address + SHARED_BLOCK;
    }
    next = address + bytes;
    return address;
  }

  private long allocateAlone(long bytes, long alignment) {
    long padded = alignment > Heap.PAGE ? bytes + alignment : bytes;
    Heap.Block block = heap.allocate(padded < 0 ? Long.MAX_VALUE : padded);
    blocks.add(block);
    long address = Memory.alignUp(block.address(), alignment);
    if (!block.isZeroed()) {
      Memory.ALL.asSlice(address, bytes).fill((byte) 0);
    }
    return address;
  }

  @Override
  public MemorySegment.Scope scope() {
    return lifetime.scope();
  }

  @Override
  public synchronized void close() {
    try {
      lifetime.close();
    } finally {
      // The JDK refuses to close while a native call or a channel is using a segment.
      if (!scope().isAlive()) {
        blocks.forEach(heap::free);
        blocks.clear();
      }
    }
  }
}
