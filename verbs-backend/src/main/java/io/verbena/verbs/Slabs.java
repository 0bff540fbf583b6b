package io.verbena.verbs;

import io.verbena.spi.Heap;
import io.verbena.spi.Memory;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The transport's own native memory, zeroed at first, and all freed at once. */
final class Slabs {
  record Slab(long address, Device.Region region) {}

  private final Device device;
  private final Arena arena = Arena.ofShared();

  /** By size, the address of pages that could not be locked, kept for the next try. */
  private final Map<Long, Long> refused = new HashMap<>();

  Slabs(Device device) {
    this.device = device;
  }

  /** For what only the processor touches. */
  long allocateUnregistered(long bytes) {
    return arena.allocate(bytes, Memory.CACHE_LINE).address();
  }

  /** Null if no more can be locked. */
  @Nullable Slab tryAllocate(long bytes, int access) {
    long whole = Memory.alignUp(bytes, Heap.PAGE);
    Long spare = refused.remove(whole);
    long address = spare != null ? spare : arena.allocate(whole, Heap.PAGE).address();
    Device.Region region = device.register(address, whole, access);
    if (region == null) {
      refused.put(whole, address);
      return null;
    }
    return new Slab(address, region);
  }

  Slab allocate(long bytes, int access) throws IOException {
    Slab slab = tryAllocate(bytes, access);
    if (slab == null) {
      throw new IOException("its buffers cannot be registered: " + Causes.ofLockLimit());
    }
    return slab;
  }

  /** Closes the device first, as it may still write to them. */
  void closeWithDevice() {
    device.close();
    arena.close();
  }
}
