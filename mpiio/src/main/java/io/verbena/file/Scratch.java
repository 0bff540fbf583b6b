package io.verbena.file;

import io.verbena.Communicator;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** A file's buffers, kept for reuse, in memory that this host's ranks map. Any thread may call. */
final class Scratch {
  private static final int PAGE = 4096;

  private final Communicator source;
  private final List<Loan> spare = new ArrayList<>();

  /** A buffer with arbitrary contents, until it is closed. */
  final class Loan implements AutoCloseable {
    final MemorySegment memory;
    private final Arena arena = source.openArena();

    private Loan(long bytes) {
      try {
        memory = arena.allocate(bytes, PAGE);
      } catch (OutOfMemoryError shortage) {
        arena.close();
        throw shortage;
      }
    }

    @Override
    public void close() {
      synchronized (spare) {
        spare.add(this);
      }
    }
  }

  Scratch(Communicator source) {
    this.source = source;
  }

  /** Callers ask for only a few sizes, which follow from the hints. */
  Loan borrow(long bytes) {
    synchronized (spare) {
      for (int index = spare.size() - 1; index >= 0; index--) {
        if (spare.get(index).memory.byteSize() == bytes) {
          return spare.remove(index);
        }
      }
    }
    return new Loan(bytes);
  }

  /** Frees those that are not lent. */
  void clear() {
    synchronized (spare) {
      while (!spare.isEmpty()) {
        Arena arena = spare.removeLast().arena;
        if (arena.scope().isAlive()) {
          arena.close();
        }
      }
    }
  }
}
