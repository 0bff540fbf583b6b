package io.verbena.memreg;

import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/** The unused ranges of a heap's file: best fit, with neighbours in one extent merged. */
final class FreeRuns {
  static final long NONE = -1;

  private record Run(long offset, long bytes) implements Comparable<Run> {
    long end() {
      return offset + bytes;
    }

    @Override
    public int compareTo(Run other) {
      int bySize = Long.compare(bytes, other.bytes);
      return bySize != 0 ? bySize : Long.compare(offset, other.offset);
    }
  }

  private final TreeMap<Long, Run> byOffset = new TreeMap<>();
  private final TreeSet<Run> bySize = new TreeSet<>();

  /** Removes a range of that length and gives its offset, or {@link #NONE}. */
  long take(long bytes) {
    Run run = bySize.ceiling(new Run(0, bytes));
    if (run == null) {
      return NONE;
    }
    remove(run);
    if (run.bytes > bytes) {
      insert(new Run(run.offset + bytes, run.bytes - bytes));
    }
    return run.offset;
  }

  void add(long offset, long bytes) {
    long start = offset;
    long end = offset + bytes;
    Map.Entry<Long, Run> before = byOffset.lowerEntry(start);
    if (before != null && before.getValue().end() == start && !startsExtent(start)) {
      start = before.getKey();
      remove(before.getValue());
    }
    Run after = byOffset.get(end);
    if (after != null && !startsExtent(end)) {
      end = after.end();
      remove(after);
    }
    insert(new Run(start, end - start));
  }

  private static boolean startsExtent(long offset) {
    return Long.bitCount(offset) == 1;
  }

  private void insert(Run run) {
    byOffset.put(run.offset, run);
    bySize.add(run);
  }

  private void remove(Run run) {
    byOffset.remove(run.offset);
    bySize.remove(run);
  }
}
