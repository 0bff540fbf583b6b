package io.verbena;

/**
 * A time in which a rank may use a {@link Window}. Any thread may close it. The accesses own their
 * buffers until then, or until a flush.
 */
public interface Epoch extends AutoCloseable {
  /** A time in which others may use this rank's part. */
  interface Exposure extends Epoch {
    /** Closes it if that needs no waiting, and tells whether it is closed. */
    boolean tryClose();
  }

  /**
   * Completes the epoch's accesses, here and at their targets, and releases its locks. A second
   * call does nothing.
   */
  @Override
  void close();
}
