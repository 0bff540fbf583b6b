package io.verbena.memreg;

import io.verbena.spi.Heap;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Carries word of memory that has gone from any thread to a {@link Registry}. Scopes and the heap
 * may hold it for longer than the registry lives, so it lets go of the device when it closes.
 */
final class GoneMemory {
  private final List<Heap.Block> blocks = new ArrayList<>();
  private Registry.@Nullable Device<?> device;
  private volatile boolean any;

  GoneMemory(Registry.Device<?> device) {
    this.device = device;
  }

  boolean any() {
    return any;
  }

  synchronized void noteBlock(Heap.Block block) {
    if (device != null) {
      blocks.add(block);
      note();
    }
  }

  synchronized void note() {
    if (device != null && !any) {
      any = true;
      device.onStale();
    }
  }

  /** Forgets all losses, and gives the blocks among them. */
  synchronized List<Heap.Block> take() {
    List<Heap.Block> taken = List.copyOf(blocks);
    blocks.clear();
    any = false;
    return taken;
  }

  synchronized void close() {
    device = null;
    any = false;
  }
}
