package io.verbena.spi;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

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

  /** The block that holds a range, or null if it is other memory. */
  @Nullable Block blockOf(long address, long bytes);

  /**
   * Tells of each freed block just before its pages go back to the system. Until then a block keeps
   * its pages and its bounds, even if it is allocated again. The watcher runs on the thread that
   * frees, and must not block.
   *
   * @return what ends the watch
   */
  Runnable watchDiscards(Consumer<Block> watcher);

  /** Frees every block. */
  @Override
  void close();
}
