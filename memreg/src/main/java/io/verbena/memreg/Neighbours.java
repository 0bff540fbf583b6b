package io.verbena.memreg;

import io.verbena.linux.Linux;
import io.verbena.linux.MemoryFile;
import io.verbena.spi.Heap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The heaps of the processes on this host, mapped on first use, whatever transport they use. One
 * thread at a time may call.
 */
public final class Neighbours implements AutoCloseable {
  private static final String SEPARATOR = ":";

  private final @Nullable SharedHeap heap;
  private final IntFunction<String> descriptions;
  private final @Nullable Extents[] mapped;

  /**
   * @param descriptions gives what {@link #describe} gave on a rank
   */
  public Neighbours(Heap heap, int ranks, IntFunction<String> descriptions) {
    this.heap = heap instanceof SharedHeap shared ? shared : null;
    this.descriptions = descriptions;
    mapped = new Extents[ranks];
  }

  /**
   * The same text in all processes that can open each other's heaps and share a loopback interface,
   * and in no others.
   */
  public static String identity() {
    if (Linux.isAvailable()) {
      try {
        return Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip()
            + Files.readSymbolicLink(Path.of("/proc/self/ns/pid"))
            + Files.readSymbolicLink(Path.of("/proc/self/ns/user"))
            + Files.readSymbolicLink(Path.of("/proc/self/ns/net"))
            + System.getProperty("user.name").hashCode();
      } catch (IOException noProc) {
        // Without it no other process can open this one's heap.
      }
    }
    return "process-" + ProcessHandle.current().pid();
  }

  /** What a neighbour needs to open this process's heap. */
  public String describe() {
    return ProcessHandle.current().pid() + SEPARATOR + (heap == null ? -1 : heap.descriptor());
  }

  /** What a neighbour can {@link #resolve} to this range; zero if it is not in the heap. */
  public long export(long address, long bytes) {
    // Without memory files the only neighbours are threads, which need no mapping.
    return heap == null ? address : heap.offsetOf(address, bytes);
  }

  /**
   * The address of what a rank with the same identity has exported.
   *
   * @throws UncheckedIOException if it cannot be mapped
   */
  public long resolve(int rank, long exported) {
    Extents extents = mapped[rank];
    if (extents == null) {
      if (heap == null) {
        return exported;
      }
      String[] words = descriptions.apply(rank).split(SEPARATOR, -1);
      extents = new Extents(MemoryFile.open(Long.parseLong(words[0]), Integer.parseInt(words[1])));
      mapped[rank] = extents;
    }
    return extents.addressOf(exported);
  }

  @Override
  public void close() {
    for (Extents extents : mapped) {
      if (extents != null) {
        extents.close();
      }
    }
  }
}
