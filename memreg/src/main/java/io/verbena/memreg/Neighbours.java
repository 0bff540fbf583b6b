package io.verbena.memreg;

import io.verbena.linux.Linux;
import io.verbena.linux.MemoryFile;
import io.verbena.spi.Heap;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;

/** Memory that processes on one host share, whatever their transport. Any thread may call. */
public final class Neighbours {
  /** How many words {@link #describe} gives. */
  public static final int WORDS = 4;

  private Neighbours() {}

  /** The same text in all processes that can open each other's heaps, and in no others. */
  public static String identity() {
    if (Linux.isAvailable()) {
      try {
        return Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip()
            + Files.readSymbolicLink(Path.of("/proc/self/ns/pid"))
            + Files.readSymbolicLink(Path.of("/proc/self/ns/user"))
            + System.getProperty("user.name").hashCode();
      } catch (IOException noProc) {
        // Without it no other process can open this one's heap.
      }
    }
    return "process-" + ProcessHandle.current().pid();
  }

  /** What a neighbour needs to {@link #map} a segment of this process's heap. */
  public static long[] describe(Heap heap, MemorySegment segment) {
    long pid = ProcessHandle.current().pid();
    return heap instanceof SharedHeap shared
        ? new long[] {
          pid,
          segment.address(),
          shared.descriptor(),
          shared.offsetOf(segment.address(), segment.byteSize())
        }
        : new long[] {pid, segment.address(), -1, 0};
  }

  /**
   * Gives the address of a described segment, which stays mapped until the arena closes.
   *
   * @throws UncheckedIOException with the cause
   */
  @SuppressWarnings({"restricted", "CheckReturnValue"})
  public static long map(long[] description, Arena arena) {
    long pid = description[0];
    if (pid == ProcessHandle.current().pid()) {
      return description[1];
    }
    if (description[2] < 0) {
      String cause = "this system has no memory files";
      throw new UncheckedIOException(cause, new IOException(cause));
    }
    Extents extents = new Extents(MemoryFile.open(pid, (int) description[2]));
    MemorySegment.NULL.reinterpret(arena, _ -> extents.close());
    return extents.addressOf(description[3]);
  }
}
