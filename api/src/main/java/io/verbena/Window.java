package io.verbena;

import java.lang.foreign.MemorySegment;

/**
 * Memory on each rank that the others read and write without its help. Any thread may call.
 *
 * <p>Puts and gets happen between two {@link #fence} calls, and own their buffers until the second.
 * At the target their data lies without gaps, from the displacement on.
 */
public interface Window extends AutoCloseable {
  /** This rank's part. It is valid until the window is closed. */
  MemorySegment memory();

  void put(Span data, int target, long displacement);

  void get(Span buffer, int target, long displacement);

  /** Collectively completes all puts and gets since the last fence, and allows new ones. */
  void fence();

  /** Collectively frees it. */
  @Override
  void close();
}
