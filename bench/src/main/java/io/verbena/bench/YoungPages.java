package io.verbena.bench;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;

/**
 * The pages that new objects go to. Each costs a fault at its first use, which in a guest can take
 * as long as hundreds of small messages.
 */
final class YoungPages {
  private static final int CHUNK = 64 << 10;

  /** Keeps the JIT from leaving the allocation out. */
  @SuppressWarnings("unused")
  private static volatile byte[] garbage = {};

  private YoungPages() {}

  /** Allocates until the next collection, but no more than half of the free heap. */
  static void touch() {
    List<GarbageCollectorMXBean> collectors = ManagementFactory.getGarbageCollectorMXBeans();
    long before = collections(collectors);
    long left = Runtime.getRuntime().freeMemory() / 2;
    for (; left > CHUNK && collections(collectors) == before; left -= CHUNK) {
      garbage = new byte[CHUNK];
    }
  }

  private static long collections(List<GarbageCollectorMXBean> collectors) {
    return collectors.stream().mapToLong(GarbageCollectorMXBean::getCollectionCount).sum();
  }
}
