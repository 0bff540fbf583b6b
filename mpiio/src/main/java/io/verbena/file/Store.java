package io.verbena.file;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;

/** What one rank does to a file on its own, with the locks that each needs. Any thread may call. */
final class Store {
  /** A system call costs about as much as copying so many bytes. */
  private static final int BYTES_PER_CALL = 4096;

  private static final int ALLOCATION_PIECE = 1 << 20;

  final Disk disk;
  final Guard guard;
  final Scratch scratch;

  Store(Disk disk, Scratch scratch) {
    this.disk = disk;
    this.scratch = scratch;
    guard = Guard.of(disk);
  }

  /** Whether one access to all of a range is cheaper than one to each of its runs. */
  static boolean isDense(long rangeBytes, long runs) {
    return runs > 2 && rangeBytes / runs < BYTES_PER_CALL;
  }

  long size() throws IOException {
    return disk.steadily(disk::size);
  }

  /** Runs a step that writes, under a lock on its range. */
  void writeLocked(long from, long to, Failures.Step step) throws IOException {
    guard.locked(disk, from, to, true, work(step));
  }

  /** As {@link Disk#steadily}. */
  void steadily(Failures.Step step) throws IOException {
    disk.steadily(work(step));
  }

  private static Disk.Work work(Failures.Step step) {
    return () -> {
      step.run();
      return 0;
    };
  }

  /**
   * Under a lock on the range: reads a part of a window, lets it be changed, and writes it back.
   *
   * @return false, with nothing done, if another writer might lose by that
   */
  boolean trySieve(long start, int windowBytes, int low, int high, Consumer<MemorySegment> change)
      throws IOException {
    return guard.trySieve(
        disk,
        () -> {
          try (Scratch.Loan window = scratch.borrow(windowBytes)) {
            MemorySegment part = window.memory.asSlice(low, high - low);
            part.asSlice(disk.read(part, start + low)).fill((byte) 0);
            change.accept(window.memory);
            disk.write(part, start + low);
          }
        });
  }

  /** Makes what other hosts have put on the disk visible here. */
  void refresh() throws IOException {
    steadily(() -> guard.refresh(disk));
  }

  /** Makes what this rank has written visible to other hosts. */
  void settle() throws IOException {
    steadily(guard::settle);
  }

  void resize(long size) throws IOException {
    steadily(() -> writeLocked(0, Tiling.LIMIT, () -> setSize(size)));
  }

  private void setSize(long size) throws IOException {
    if (size > disk.size()) {
      disk.write(MemorySegment.ofArray(new byte[1]), size - 1);
    } else {
      disk.truncate(size);
    }
  }

  /** The JDK has no call that reserves blocks, so this writes them. */
  void preallocate(long size) throws IOException {
    steadily(
        () ->
            writeLocked(
                0,
                Tiling.LIMIT,
                () -> {
                  long former = disk.size();
                  fillHoles(Math.min(former, size));
                  extend(former, size);
                }));
  }

  private void fillHoles(long size) throws IOException {
    for (long offset = 0; offset < size; offset += ALLOCATION_PIECE) {
      int bytes = (int) Math.min(ALLOCATION_PIECE, size - offset);
      if (!trySieve(offset, ALLOCATION_PIECE, 0, bytes, _ -> {})) {
        return;
      }
    }
  }

  private void extend(long former, long size) throws IOException {
    try (Scratch.Loan zeros = scratch.borrow(ALLOCATION_PIECE)) {
      zeros.memory.fill((byte) 0);
      for (long offset = former; offset < size; offset += ALLOCATION_PIECE) {
        disk.write(zeros.memory.asSlice(0, Math.min(ALLOCATION_PIECE, size - offset)), offset);
      }
    } catch (IOException failure) {
      // A request that cannot be met must not leave the disk full.
      disk.truncate(former);
      throw failure;
    }
  }
}
