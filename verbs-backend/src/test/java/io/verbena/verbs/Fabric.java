package io.verbena.verbs;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A network of {@link MemoryDevice}s, for what a real one cannot be made to do. Either requests
 * take effect as they are posted, or only {@link #step} moves them, in a seeded order. Any thread
 * may call its devices; only a test with one thread may step or release.
 */
final class Fabric implements Device.Driver {
  static final Gid GID = new Gid(1, Abi.GID_ROCE_V2, 0, 0xffff_c000_0201L);

  final SpinLock lock = new SpinLock();
  final List<MemoryDevice> devices = new ArrayList<>();
  final AtomicInteger ranksOpened = new AtomicInteger();

  /** By number. A destroyed one is null. */
  final List<MemoryQueuePair> queuePairs = new ArrayList<>();

  /** Null while requests take effect at once. */
  Random random;

  Gid gid = GID;
  int messageBytes = 1 << 30;
  int inlineBytes = 256;
  long lockLimit = Long.MAX_VALUE;

  /** What a reliable queue pair counts against that limit. */
  long queuePairBytes;

  boolean hasAtomics = true;
  boolean reversesReplies;
  double datagramLoss;

  /** Makes every reliable request fail. */
  boolean isCut;

  @Override
  public List<Port> ports() {
    Port.Limits limits = new Port.Limits(messageBytes, -1, 1 << 16, 16, hasAtomics);
    return List.of(
        new Port("memory0", 1, Abi.STATE_ACTIVE, true, 100, 0, 5, true, List.of(gid), limits));
  }

  @Override
  public Device open(Choice choice, int completions, int sharedReceives) {
    try (var _ = lock.enter()) {
      devices.add(new MemoryDevice(this, completions, sharedReceives));
      return devices.getLast();
    }
  }

  /**
   * One queue pair does some of a request, or one device shows a completion that it has held back.
   */
  void step() {
    MemoryDevice device = devices.get(random.nextInt(devices.size()));
    if (random.nextBoolean()) {
      device.showCompletion();
    } else if (!device.queuePairs.isEmpty()) {
      device.queuePairs.get(random.nextInt(device.queuePairs.size())).advance();
    }
  }

  /** Finishes what was held back. From now on requests take effect at once. */
  void release() {
    random = null;
    for (MemoryDevice device : devices) {
      device.queuePairs.forEach(MemoryQueuePair::drain);
    }
    devices.forEach(MemoryDevice::showAllCompletions);
  }
}
