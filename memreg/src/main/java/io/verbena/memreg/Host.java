package io.verbena.memreg;

import io.verbena.linux.Affinity;
import io.verbena.linux.Linux;
import io.verbena.linux.ProcessFence;
import io.verbena.linux.Spreader;
import io.verbena.spi.Heap;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HexFormat;

/** What this system's memory can do, for code that must run on any system. Any thread may call. */
public final class Host {
  /** An identity starts with that of the running kernel. */
  private static final int BOOT_ID_CHARS = 36;

  /** The JDK tells the name only after resolving it, which can take seconds and then fail. */
  private static final class Resolved {
    static final String NAME = resolve();

    private static String resolve() {
      try {
        return InetAddress.getLocalHost().getHostName();
      } catch (UnknownHostException e) {
        return "localhost";
      }
    }
  }

  private Host() {}

  /** A {@link SharedHeap} if the system allows one, and otherwise a private one. */
  public static Heap openHeap() {
    try {
      return Linux.isAvailable() ? new SharedHeap() : new PrivateHeap();
    } catch (UncheckedIOException refused) {
      // Only speed is lost. The shared-memory transport meets the same refusal, and reports it.
      return new PrivateHeap();
    }
  }

  /** Tells whether {@link #fenceAllThreads} works. It can take tens of milliseconds. */
  public static boolean enableFenceOfAllThreads() {
    return Linux.isAvailable() && ProcessFence.register();
  }

  /** Acts as a full fence on every thread of this process. */
  public static void fenceAllThreads() {
    ProcessFence.fence();
  }

  /** Gives a task that moves its thread to a fair place: see {@link Spreader}. Only for Linux. */
  public static Runnable spreader(int index, int threads) {
    Spreader spreader = new Spreader();
    return () -> spreader.takePlace(index, threads);
  }

  /** The host's own name for itself. On Linux it asks no name server. */
  public static String name() {
    try {
      return Linux.isAvailable()
          ? Files.readString(Path.of("/proc/sys/kernel/hostname")).strip()
          : Resolved.NAME;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * The same text in processes that compete for the same processors: those of one kernel with one
   * mask, unless a quota gives a container a share of its own.
   */
  public static String processorPool() {
    String identity = Neighbours.identity();
    if (!Linux.isAvailable()) {
      return name();
    }
    BitSet mask = Affinity.get(Affinity.callingThread());
    boolean hasQuota = Runtime.getRuntime().availableProcessors() < mask.cardinality();
    return (hasQuota ? identity : identity.substring(0, Math.min(identity.length(), BOOT_ID_CHARS)))
        + "/"
        + HexFormat.of().formatHex(mask.toByteArray());
  }
}
