package io.verbena.memreg;

import io.verbena.linux.MemoryFile;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * One process's view of a heap's file. Extent k covers the offsets from 2^k to 2^(k+1), is mapped
 * whole on first use, and stays mapped. So an offset alone locates memory in any process, and no
 * mapping ever goes stale. One thread at a time may map; any thread may look up.
 */
public final class Extents implements AutoCloseable {
  static final int FIRST = 26;
  static final int LAST = 44;

  private final MemoryFile file;
  private final AtomicLongArray bases = new AtomicLongArray(LAST + 1);
  private volatile int highest = FIRST - 1;

  /** Takes over the file. */
  public Extents(MemoryFile file) {
    this.file = file;
  }

  static int indexOf(long offset) {
    return Long.SIZE - 1 - Long.numberOfLeadingZeros(offset);
  }

  public long addressOf(long offset) {
    int index = indexOf(offset);
    long base = bases.get(index);
    return (base != 0 ? base : map(index)) + offset - (1L << index);
  }

  /** The offset of an address, or zero if the range is not inside one extent. */
  long offsetOf(long address, long bytes) {
    for (int index = FIRST; index <= highest; index++) {
      long base = bases.get(index);
      long size = 1L << index;
      if (base != 0 && address >= base && address - base <= size - bytes) {
        return size + address - base;
      }
    }
    return 0;
  }

  private long map(int index) {
    long base = file.map(1L << index, 1L << index);
    bases.set(index, base);
    highest = Math.max(highest, index);
    return base;
  }

  @Override
  public void close() {
    for (int index = FIRST; index <= highest; index++) {
      long base = bases.getAndSet(index, 0);
      if (base != 0) {
        MemoryFile.unmap(base, 1L << index);
      }
    }
    file.close();
  }
}
