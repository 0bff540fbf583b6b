package io.verbena.spi;

/**
 * The pages behind a rank's arenas and pools. A transport may recognise them, and move them faster
 * than other memory. Any thread may call.
 */
public interface Heap extends AutoCloseable {
  int PAGE = 4096;

  /** Whole pages, which stay valid until freed. */
  record Block(long address, long bytes, boolean isZeroed) {}

  /**
   * At least so many bytes.
   *
   * @throws OutOfMemoryError with the cause
   */
  Block allocate(long bytes);

  void free(Block block);

  /** Frees every block. */
  @Override
  void close();
}
