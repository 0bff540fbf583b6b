package io.verbena.file;

import java.io.IOException;

/**
 * An access that needs no other rank. Long or distant runs get a system call each. Where short ones
 * lie close together it sieves: one call moves a whole window, gaps and all. For one thread.
 */
final class Independent {
  private final Store store;
  private final Disk disk;
  private final Transfer transfer;
  private final Tiling tiling;
  private final Data data;
  private final int windowBytes;
  private final Hints.Choice sieving;
  private Pattern latest = new Pattern(new int[0]);

  private Independent(Store store, Hints hints, Transfer transfer) {
    this.store = store;
    this.transfer = transfer;
    disk = store.disk;
    tiling = transfer.tiling();
    data = transfer.data();
    windowBytes = hints.sieveBytes;
    sieving = hints.ways(transfer.writes()).sieve();
  }

  /** Gives the bytes moved. */
  static long run(Store store, Rules rules, Transfer transfer) throws IOException {
    if (transfer.bytes() == 0) {
      return 0;
    }
    if (transfer.tiling().contiguous && !transfer.writes() && !rules.atomic()) {
      // The commonest access, and the one that the least work stands beside.
      return store.disk.steadily(
          () -> transfer.data().read(store.disk, 0, transfer.bytes(), transfer.firstOffset()));
    }
    Independent access = new Independent(store, rules.hints(), transfer);
    return store.disk.steadily(() -> access.run(rules));
  }

  private long run(Rules rules) throws IOException {
    if (rules.atomic()) {
      return store.guard.locked(
          disk, transfer.firstOffset(), transfer.endOffset(), transfer.writes(), this::byWindows);
    }
    if (transfer.writes() && !rules.anyGaps()) {
      return store.guard.leased(disk, () -> byRuns(transfer.from(), transfer.to()));
    }
    return byWindows();
  }

  private long byWindows() throws IOException {
    long position = transfer.from();
    while (position < transfer.to()) {
      Tiling.Run run = tiling.runAt(position);
      long runEnd = position + Math.min(run.bytes(), transfer.to() - position);
      long end =
          tiling.overlapping || run.bytes() >= windowBytes
              ? runEnd
              : tiling.positionAt(run.offset() + windowBytes, position, transfer.to());
      long moved = move(position, end, run.offset(), end > runEnd);
      if (moved < end - position) {
        return position + moved - transfer.from();
      }
      position = end;
    }
    return transfer.bytes();
  }

  private long move(long from, long to, long start, boolean hasGaps) throws IOException {
    long range = tiling.offsetOf(to - 1) + 1 - start;
    boolean sieves =
        hasGaps
            && sieving != Hints.Choice.DISABLE
            && (sieving == Hints.Choice.ENABLE || Store.isDense(range, tiling.runsIn(to - from)));
    if (!transfer.writes()) {
      return sieves ? sieveOut(from, to, start, range) : byRuns(from, to);
    }
    store.writeLocked(
        start,
        start + range,
        () -> {
          if (!sieves || !sieveIn(from, to, start, (int) range)) {
            byRuns(from, to);
          }
        });
    return to - from;
  }

  private boolean sieveIn(long from, long to, long start, int range) throws IOException {
    Pattern pattern = patternOf(from, to, start);
    return store.trySieve(
        start,
        windowBytes,
        0,
        range,
        window -> data.copyTo(pattern.in(window), from - transfer.from()));
  }

  private long sieveOut(long from, long to, long start, long range) throws IOException {
    try (Scratch.Loan window = store.scratch.borrow(windowBytes)) {
      long got = disk.read(window.memory.asSlice(0, range), start);
      long end = got == range ? to : tiling.positionAt(start + got, from, to);
      if (end > from) {
        data.copyFrom(patternOf(from, end, start).in(window.memory), from - transfer.from());
      }
      return end - from;
    }
  }

  private Pattern patternOf(long from, long to, long start) {
    latest = tiling.patternOf(from, to, start).orSame(latest);
    return latest;
  }

  private long byRuns(long from, long to) throws IOException {
    long position = from;
    while (position < to) {
      Tiling.Run run = tiling.runAt(position);
      long bytes = Math.min(run.bytes(), to - position);
      long first = position - transfer.from();
      if (transfer.writes()) {
        data.write(disk, first, bytes, run.offset());
      } else {
        long got = data.read(disk, first, bytes, run.offset());
        if (got < bytes) {
          return position + got - from;
        }
      }
      position += bytes;
    }
    return to - from;
  }
}
