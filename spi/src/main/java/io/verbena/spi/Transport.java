package io.verbena.spi;

import java.io.IOException;

/**
 * Moves frames between ranks, reliably and in order per peer, and knows nothing of tags or
 * datatypes. One thread at a time calls it and its links, though not always the same one; only
 * {@link #sleep} and {@link #wake} run beside other calls. Nothing but {@link #sleep} blocks.
 */
public interface Transport extends AutoCloseable {
  /** What {@link #expose} gives for memory that peers cannot reach. */
  long NO_KEY = 0;

  /** Found with {@link java.util.ServiceLoader}. */
  interface Provider {
    /** Its value of {@link Setting#TRANSPORT}. */
    String name();

    /**
     * Opens this rank's end and publishes its address. The first link is asked for after a barrier.
     *
     * @throws IOException with the cause, if it cannot work here
     */
    Transport open(ProcessManager job, Settings settings, Heap heap, Inbox inbox)
        throws IOException;
  }

  /**
   * Where protocols change over, in bytes of payload.
   *
   * @param fragment the most that one frame carries, besides {@link Link#HEADER_ROOM}
   * @param eager the largest message to send before its receive is known
   * @param exposedEager the same for memory that the peer could reach directly
   * @param sharedCopy from this size on, both ranks' processors should copy a half each
   */
  record Thresholds(int fragment, long eager, long exposedEager, long sharedCopy) {}

  Thresholds thresholds();

  /**
   * The link to another rank. It opens on first use and takes frames at once, or says "full".
   *
   * @throws java.io.UncheckedIOException if the peer is known to be out of reach
   */
  Link link(int peer);

  /**
   * Sends what was held back, and delivers completions, lost peers and up to {@code budget} frames
   * of each peer.
   *
   * @return zero if nothing moved
   */
  int poll(int budget);

  /** Whether it holds work for {@link #poll} that would not end a sleep, such as held frames. */
  boolean needsPoll();

  /** Lets peers read, or also write, a range until it is concealed. Gives a key or NO_KEY. */
  default long expose(long address, long bytes, boolean writable) {
    return NO_KEY;
  }

  /** Ends an exposure. NO_KEY is ignored. */
  default void conceal(long key) {}

  /** From now on, anything for {@link #poll} to do ends a sleep. Poll once more, then sleep. */
  void prepareSleep();

  /** Sleeps until there may be work, including room on a link that was full. */
  void sleep();

  /** Ends the current sleep, or the one that was prepared. Any thread may call. */
  void wake();

  /** Frees everything. No sleep is in progress, and no rank needs more from this one. */
  @Override
  void close();
}
