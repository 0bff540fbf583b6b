package io.verbena.memreg;

import io.verbena.spi.Heap;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The heap of memory that belongs to no job, and is freed when it is unreachable. A rank that
 * starts takes it for its own, so what was allocated before then is as fast as the rest. Any thread
 * may call.
 */
public final class ProcessHeap {
  private static @Nullable CollectedHeap current;
  private static boolean isClaimed;

  private ProcessHeap() {}

  private static CollectedHeap current() {
    if (current == null) {
      current = new CollectedHeap(Host.openHeap());
    }
    return current;
  }

  /** The heap for a rank: this one, or a new one if another rank of this process has it. */
  public static synchronized Heap claim() {
    Heap heap = isClaimed ? Host.openHeap() : current().heap;
    isClaimed = true;
    return heap;
  }

  /** Closes a claimed heap, as soon as the program can reach none of it. */
  public static synchronized void release(Heap heap) {
    if (current != null && current.heap.equals(heap)) {
      current.retire();
      current = null;
      isClaimed = false;
    } else {
      heap.close();
    }
  }

  /** Zeroed memory that begins a cache line. */
  public static synchronized MemorySegment allocate(long bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("cannot allocate " + bytes + " bytes");
    }
    CollectedHeap memory = current();
    memory.prepareFor(bytes);
    try {
      return memory.allocate(bytes);
    } catch (OutOfMemoryError full) {
      memory.collect();
      return memory.allocate(bytes);
    }
  }
}
