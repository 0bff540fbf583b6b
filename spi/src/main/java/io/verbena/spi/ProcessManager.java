package io.verbena.spi;

import org.jspecify.annotations.Nullable;

/**
 * A rank's line to whatever started the job: its place, and a table through which ranks find each
 * other. Any thread may call. A broken line is an {@link java.io.UncheckedIOException}.
 */
public interface ProcessManager {
  /** Found with {@link java.util.ServiceLoader}. */
  interface Provider {
    /** Joins the job, or gives null if this kind of manager did not start the process. */
    @Nullable ProcessManager connect(Settings settings);
  }

  int rank();

  int size();

  /** Random bytes that all ranks of the job, and nobody else, know. */
  byte[] secret();

  /** Publishes a value under this rank. Peers can get it after the next {@link #barrier}. */
  void put(String key, String value);

  /** What that rank put before a barrier, or null. Never waits for another thread's barrier. */
  @Nullable String get(int rank, String key);

  /** Returns when every rank has called it. */
  void barrier();

  /**
   * Called on the program's thread once the library's own threads run, so that binding it to its
   * cores leaves theirs free.
   */
  default void bindCallingThread() {}

  /** Reports that this rank has finalized. */
  void finish();

  /** Shows the message and ends the whole job with that exit code. It may not return. */
  void abort(int exitCode, String message);
}
