package io.verbena.spi;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves frames between ranks, reliably and in order per peer, and knows nothing of tags or
 * datatypes. One thread at a time calls it and its links, though not always the same one; only
 * {@link #sleep} and {@link #wake} run beside other calls. Nothing but {@link #sleep} blocks.
 */
public interface Transport extends AutoCloseable {
  /** What {@link #expose} gives for memory that peers cannot reach. */
  long NO_KEY = 0;

  /**
   * What a transport finds on this host.
   *
   * @param facts lines for people: versions, devices, limits
   * @param obstacle why it cannot work here, and the remedy; null if it can
   */
  record Survey(List<String> facts, @Nullable String obstacle) {}

  /** What memory is {@linkplain #expose exposed} for. */
  enum Use {
    /** Peers get from it, or this rank puts from it. It may be read-only. */
    SOURCE,
    /** Peers put to it, or this rank gets to it. */
    SINK,
    /** Peers get, put and do atomics, for a long time. */
    WINDOW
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
   * Whether it can link to that rank, judged from published addresses alone, so that both ends give
   * the same answer. It is false if the peer has not opened this transport.
   */
  boolean reaches(int peer);

  /** Whether its links do atomics. If so, it also gives a link from this rank to itself. */
  default boolean hasAtomics() {
    return false;
  }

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

  /**
   * Makes a range usable by the gets and puts of peers and of this rank, until it is concealed.
   *
   * @param owner the program's segment that holds the range, whose scope stays open meanwhile; null
   *     for memory of the {@link Heap}
   * @return a key, or {@link #NO_KEY}, as when no more memory can be locked
   */
  default long expose(long address, long bytes, @Nullable MemorySegment owner, Use use) {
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

  /**
   * Called once, when the rank finishes or fails. No poll follows, and after it no device touches
   * memory for a get or put of this rank's. Keys are still concealed afterwards.
   */
  default void halt() {}

  /**
   * Frees everything, promptly even if peers are dead. No sleep is in progress, and no rank needs
   * more from this one.
   */
  @Override
  void close();
}
