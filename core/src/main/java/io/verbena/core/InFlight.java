package io.verbena.core;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The pending operations that no matcher holds, by an id that is never zero. It also keeps their
 * buffers reachable.
 */
final class InFlight {
  private static final int SHRINK_ABOVE = 1 << 16;

  private @Nullable Operation[] operations = {};

  /** A stack of unused ids, whose top is at {@link #count}. */
  private int[] unused = {};

  private int count;

  int add(Operation operation) {
    if (count == unused.length) {
      grow();
    }
    int id = unused[count++];
    operations[id] = operation;
    return id;
  }

  private void grow() {
    int capacity = Math.max(16, 2 * count);
    operations = Arrays.copyOf(operations, capacity + 1);
    unused = new int[capacity];
    Arrays.setAll(unused, index -> index + 1);
  }

  void remove(int id) {
    operations[id] = null;
    unused[--count] = id;
    if (count == 0 && unused.length > SHRINK_ABOVE) {
      operations = new Operation[0];
      unused = new int[0];
    }
  }

  boolean isEmpty() {
    return count == 0;
  }

  Operation get(int id) {
    return requireNonNull(operations[id]);
  }

  /** No id is this high. */
  int idLimit() {
    return operations.length;
  }

  @Nullable Operation find(int id) {
    return id >= 0 && id < operations.length ? operations[id] : null;
  }

  List<Operation> snapshot() {
    List<Operation> all = new ArrayList<>(count);
    for (int id = 0; all.size() < count; id++) {
      Operation operation = operations[id];
      if (operation != null) {
        all.add(operation);
      }
    }
    return all;
  }
}
