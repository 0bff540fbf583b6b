package io.verbena.memreg;

import io.verbena.spi.Heap;
import io.verbena.spi.Memory;
import java.lang.foreign.Arena;
import java.util.HashMap;
import java.util.Map;

/** A heap on the JDK's allocator, for systems without memory files. */
final class PrivateHeap implements Heap {
  private final Map<Long, Arena> owners = new HashMap<>();

  @Override
  @SuppressWarnings("MustBeClosedChecker") // Closed when its block is freed.
  public synchronized Block allocate(long bytes) {
    long size = Math.max(bytes, Memory.alignUp(Math.max(bytes, 1), PAGE));
    Arena owner = Arena.ofShared();
    long address = owner.allocate(size, PAGE).address();
    owners.put(address, owner);
    return new Block(address, size, true);
  }

  @Override
  public synchronized void free(Block block) {
    Arena owner = owners.remove(block.address());
    if (owner != null) {
      owner.close();
    }
  }

  @Override
  public synchronized void close() {
    owners.values().forEach(Arena::close);
    owners.clear();
  }
}
