package io.verbena.memreg;

import io.verbena.spi.Heap.Block;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The blocks of a heap that have pages, and who must hear when one loses them. */
final class ResidentBlocks {
  private final TreeMap<Long, Block> byAddress = new TreeMap<>();
  private final List<Consumer<Block>> watchers = new ArrayList<>();

  synchronized Block add(Block block) {
    byAddress.put(block.address(), block);
    return block;
  }

  synchronized void remove(Block block) {
    byAddress.remove(block.address());
    for (Consumer<Block> watcher : watchers) {
      watcher.accept(block);
    }
  }

  synchronized void removeAll() {
    while (!byAddress.isEmpty()) {
      remove(byAddress.firstEntry().getValue());
    }
  }

  synchronized @Nullable Block holding(long address, long bytes) {
    Map.Entry<Long, Block> below = byAddress.floorEntry(address);
    return below != null && address - below.getKey() <= below.getValue().bytes() - bytes
        ? below.getValue()
        : null;
  }

  synchronized Runnable watch(Consumer<Block> watcher) {
    watchers.add(watcher);
    return () -> unwatch(watcher);
  }

  private synchronized void unwatch(Consumer<Block> watcher) {
    watchers.remove(watcher);
  }
}
