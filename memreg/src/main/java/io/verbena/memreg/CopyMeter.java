package io.verbena.memreg;

import io.verbena.spi.Threads;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Counts the long copies of this process, until a faster way to make them would repay the time that
 * it takes to link. Any thread may call.
 */
public final class CopyMeter {
  private static final long WORTH_LINKING = 256 << 20;

  private static final AtomicLong COPIED = new AtomicLong();
  private static volatile boolean isLinked;

  private CopyMeter() {}

  public static boolean isLinked() {
    return isLinked;
  }

  /** The call that passes the limit has the link made, on a thread of its own. */
  public static void count(long bytes, Runnable link) {
    long before = COPIED.getAndAdd(bytes);
    if (before < WORTH_LINKING && before + bytes >= WORTH_LINKING) {
      Threads.start(
          "linker",
          () -> {
            link.run();
            isLinked = true;
          });
    }
  }
}
