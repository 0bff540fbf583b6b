package io.verbena.ucx;

import io.verbena.linux.ProcFiles;
import java.io.IOException;

/**
 * Shares {@code ulimit -l} between UCX's queues and the memory of transfers. UCX locks more as it
 * goes and retries for ever if it is refused, so its share is set aside before it starts.
 */
final class LockedMemory {
  /** From this limit on, UCX's queues keep their usual lengths. */
  static final long ROOMY = 256 << 20;

  /** What short queues take: so much for those in use, and so much for each that is only open. */
  private static final long IN_USE = 3 << 20;

  private static final long EACH_OPEN = 512 << 10;

  private LockedMemory() {}

  /**
   * How many bytes may be registered for transfers at a time.
   *
   * @throws IOException with the remedy, if too little is left for the queues
   */
  static long budget(Context context) throws IOException {
    long queues = context.resources.stream().filter(each -> each.medium() == Medium.RDMA).count();
    if (queues == 0) {
      return ProcFiles.UNLIMITED;
    }
    long limit = Machine.lockLimit();
    long left = limit - Machine.lockedBytes();
    long budget = Math.max(left / 4, left - ROOMY);
    if (left - budget < IN_USE + queues * EACH_OPEN) {
      throw new IOException(
          "UCX's queues do not fit in the "
              + (left >> 10)
              + " KiB that are left of 'ulimit -l "
              + (limit >> 10)
              + "'. Raise it, best to unlimited");
    }
    return budget;
  }
}
