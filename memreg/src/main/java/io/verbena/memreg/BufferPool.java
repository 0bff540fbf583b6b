package io.verbena.memreg;

import static java.util.Objects.requireNonNull;

import io.verbena.spi.Heap;
import io.verbena.spi.Memory;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Short-lived off-heap buffers, in size classes an eighth apart. In steady state it allocates
 * nothing, and after a burst it gives memory back. One thread at a time may call.
 */
public final class BufferPool {
  static final long IDLE_LIMIT = 16 << 20;
  private static final long SLAB_BYTES = 64 << 10;
  private static final int STEP_BITS = 3;

  /** Valid until it is released. Its contents start undefined. */
  public static final class Buffer {
    private final long address;
    private final Slab slab;
    private @Nullable Buffer nextFree;

    private Buffer(long address, Slab slab) {
      this.address = address;
      this.slab = slab;
    }

    public long address() {
      return address;
    }
  }

  /** A block cut into buffers of one size. */
  private static final class Slab {
    final Heap.Block block;
    final ArrayDeque<Slab> peersWithRoom;
    @Nullable Buffer firstFree;
    int taken;

    Slab(Heap.Block block, long size, ArrayDeque<Slab> peersWithRoom) {
      this.block = block;
      this.peersWithRoom = peersWithRoom;
      for (long offset = (block.bytes() / size - 1) * size; offset >= 0; offset -= size) {
        push(new Buffer(block.address() + offset, this));
      }
    }

    void push(Buffer buffer) {
      buffer.nextFree = firstFree;
      firstFree = buffer;
    }
  }

  private final Heap heap;

  /** For each size class, the slabs that have a free buffer. */
  private final List<ArrayDeque<Slab>> classes = new ArrayList<>();

  private long idleBytes;

  public BufferPool(Heap heap) {
    this.heap = heap;
  }

  /**
   * At least so many bytes, 8-byte aligned.
   *
   * @throws OutOfMemoryError if the heap has no more
   */
  public Buffer take(long bytes) {
    long last = Math.max(bytes - 1, Memory.CACHE_LINE);
    int shift = Long.SIZE - 1 - Long.numberOfLeadingZeros(last) - STEP_BITS;
    int steps = (int) (last >>> shift);
    ArrayDeque<Slab> withRoom = sizeClass((shift << STEP_BITS) + steps);
    if (withRoom.isEmpty()) {
      long size = (steps + 1L) << shift;
      Heap.Block block = heap.allocate(Math.max(SLAB_BYTES, size < SLAB_BYTES ? 4 * size : size));
      withRoom.addLast(new Slab(block, size, withRoom));
      idleBytes += block.bytes();
    }
    Slab slab = withRoom.getLast();
    Buffer buffer = requireNonNull(slab.firstFree);
    slab.firstFree = buffer.nextFree;
    if (slab.firstFree == null) {
      withRoom.removeLast();
    }
    if (slab.taken++ == 0) {
      idleBytes -= slab.block.bytes();
    }
    return buffer;
  }

  private ArrayDeque<Slab> sizeClass(int index) {
    while (classes.size() <= index) {
      classes.add(new ArrayDeque<>(1));
    }
    return classes.get(index);
  }

  public void release(Buffer buffer) {
    Slab slab = buffer.slab;
    if (slab.firstFree == null) {
      slab.peersWithRoom.addLast(slab);
    }
    slab.push(buffer);
    if (--slab.taken == 0 && (idleBytes += slab.block.bytes()) > IDLE_LIMIT) {
      freeIdleSlabs();
    }
  }

  private void freeIdleSlabs() {
    for (ArrayDeque<Slab> withRoom : classes) {
      for (int left = withRoom.size(); left > 0; left--) {
        Slab slab = withRoom.removeFirst();
        if (slab.taken == 0) {
          heap.free(slab.block);
        } else {
          withRoom.addLast(slab);
        }
      }
    }
    idleBytes = 0;
  }
}
