package io.verbena.memreg;

import com.sun.management.OperatingSystemMXBean;
import io.verbena.linux.MemoryFile;
import io.verbena.spi.Heap;
import io.verbena.spi.Memory;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A heap in one sparse memory file, which peers on this host map. The blocks freed last stay
 * resident for reuse; older ones go back to the system. Any thread may call.
 */
public final class SharedHeap implements Heap {
  static final long WARM_BYTES = 32 << 20;
  private static final int WARM_BLOCKS = 256;

  /** Asking for the size of memory is slow the first time, so small heaps never do. */
  private static final long SURELY_FITS = 256 << 20;

  /** The largest page of any supported system: a hole must cover whole ones to free them. */
  private static final long GRAIN = 64 << 10;

  private final MemoryFile file = MemoryFile.create("verbena-heap");
  private final Extents extents = new Extents(file);
  private final FreeRuns free = new FreeRuns();
  private final ResidentBlocks resident = new ResidentBlocks();
  private final ArrayDeque<Block> warm = new ArrayDeque<>();
  private long warmBytes;
  private long residentBytes;
  private long fileBytes = 1L << Extents.FIRST;
  private long hostBytes;
  private boolean closed;

  /** With this process's id, it lets a peer open the file. */
  public int descriptor() {
    return file.descriptor();
  }

  /** Where a range lies in the file, for a peer's {@link Extents}; zero if it is other memory. */
  public long offsetOf(long address, long bytes) {
    return extents.offsetOf(address, bytes);
  }

  @Override
  public synchronized Block allocate(long bytes) {
    if (closed) {
      throw new IllegalStateException("the job has finished");
    }
    for (Iterator<Block> newestFirst = warm.descendingIterator(); newestFirst.hasNext(); ) {
      Block block = newestFirst.next();
      if (block.bytes() >= bytes && block.bytes() - bytes < Math.max(GRAIN, bytes / 4)) {
        newestFirst.remove();
        warmBytes -= block.bytes();
        return new Block(block.address(), block.bytes(), false);
      }
    }
    requireRoomFor(bytes);
    try {
      return commit(Memory.alignUp(Math.max(bytes, 1), GRAIN));
    } catch (UncheckedIOException e) {
      throw new OutOfMemoryError("cannot allocate " + bytes + " bytes: " + e.getMessage());
    }
  }

  /** The kernel would promise more than it has, and then kill a process of its own choice. */
  private void requireRoomFor(long bytes) {
    if (bytes <= SURELY_FITS - residentBytes) {
      return;
    }
    if (hostBytes == 0) {
      hostBytes =
          ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    }
    if (bytes > hostBytes - residentBytes) {
      throw new OutOfMemoryError(
          "cannot allocate %d bytes: this rank holds %d already, and the host has %d"
              .formatted(bytes, residentBytes, hostBytes));
    }
  }

  private Block commit(long bytes) {
    long offset;
    while ((offset = free.take(bytes)) == FreeRuns.NONE) {
      if (Extents.indexOf(fileBytes) > Extents.LAST) {
        throw new OutOfMemoryError("cannot allocate " + bytes + " bytes: the heap is at its limit");
      }
      file.resize(2 * fileBytes);
      free.add(fileBytes, fileBytes);
      fileBytes *= 2;
    }
    residentBytes += bytes;
    try {
      long address = extents.addressOf(offset);
      file.commit(offset, bytes);
      return resident.add(new Block(address, bytes, true));
    } catch (UncheckedIOException e) {
      discard(offset, bytes);
      throw e;
    }
  }

  @Override
  public synchronized void free(Block block) {
    if (closed) {
      return;
    }
    if (block.bytes() > WARM_BYTES) {
      discard(block);
      return;
    }
    warm.addLast(block);
    warmBytes += block.bytes();
    while (warmBytes > WARM_BYTES || warm.size() > WARM_BLOCKS) {
      Block oldest = warm.removeFirst();
      warmBytes -= oldest.bytes();
      discard(oldest);
    }
  }

  private void discard(Block block) {
    resident.remove(block);
    discard(offsetOf(block.address(), block.bytes()), block.bytes());
  }

  private void discard(long offset, long bytes) {
    file.discard(offset, bytes);
    free.add(offset, bytes);
    residentBytes -= bytes;
  }

  @Override
  public @Nullable Block blockOf(long address, long bytes) {
    return resident.holding(address, bytes);
  }

  @Override
  public Runnable watchDiscards(Consumer<Block> watcher) {
    return resident.watch(watcher);
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      resident.removeAll();
      extents.close();
    }
  }
}
