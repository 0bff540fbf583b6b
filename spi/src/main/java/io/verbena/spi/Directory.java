package io.verbena.spi;

import org.jspecify.annotations.Nullable;

/**
 * The processes that a transport connects, and the table through which they find each other: the
 * ranks of a job, or of two groups that have connected. Any thread may call. A broken line to the
 * table is an {@link java.io.UncheckedIOException}.
 */
public interface Directory {
  int rank();

  int size();

  /** Random bytes that all of them, and nobody else, know. */
  byte[] secret();

  /** Publishes a value under this rank. Peers can get it before they link to this one. */
  void put(String key, String value);

  /** What that rank has published, or null. */
  @Nullable String get(int rank, String key);

  /** Whether some are on another host. If not, nothing may listen beyond loopback. */
  default boolean spansHosts() {
    return false;
  }

  /**
   * Whether one of them may stand at a breakpoint. No silence is then too long for one that lives.
   */
  default boolean isDebugged() {
    return false;
  }
}
