package io.verbena.memreg;

import io.verbena.spi.Heap;
import io.verbena.spi.Memory;
import java.lang.foreign.Arena;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A heap on the JDK's allocator, for systems without memory files. */
final class PrivateHeap implements Heap {
  private final Map<Long, Arena> owners = new HashMap<>();
  private final ResidentBlocks resident = new ResidentBlocks();

  @Override
  @SuppressWarnings("MustBeClosedChecker") // Closed when its block is freed.
  public synchronized Block allocate(long bytes) {
    long size = Math.max(bytes, Memory.alignUp(Math.max(bytes, 1), PAGE));
    Arena owner = Arena.ofShared();
    long address = owner.allocate(size, PAGE).address();
    owners.put(address, owner);
    return resident.add(new Block(address, size, true));
  }

  @Override
  public synchronized void free(Block block) {
    Arena owner = owners.remove(block.address());
    if (owner != null) {
      resident.remove(block);
      owner.close();
    }
  }

  @Override
  public @Nullable Block blockOf(long address, long bytes) {
    return resident.holding(address, bytes);
  }

  @Override
  public Runnable watchDiscards(Consumer<Block> watcher) {
    return resident.watch(watcher);
  }

  @Override
  public synchronized void close() {
    resident.removeAll();
    owners.values().forEach(Arena::close);
    owners.clear();
  }
}
