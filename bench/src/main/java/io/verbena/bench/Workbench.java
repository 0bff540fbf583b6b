package io.verbena.bench;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Window;
import java.lang.foreign.Arena;
import org.jspecify.annotations.Nullable;

/** Gives an exercise the memory that its row asks for, and frees it afterwards. */
final class Workbench {
  private static final int PAGE = 4096;

  private final Communicator world;
  private final Row row;
  private final Arena arena;
  private @Nullable Window window;

  @SuppressWarnings("MustBeClosedChecker") // release closes the arena.
  Workbench(Communicator world, Row row) {
    this.world = world;
    this.row = row;
    this.arena = row.kind() == BufferKind.ARENA ? world.openArena() : Arena.ofConfined();
  }

  Communicator world() {
    return world;
  }

  Row row() {
    return row;
  }

  /** A zeroed buffer with room for so many of the row's messages. */
  Buffer buffer(int messages) {
    int bytes = Math.toIntExact(messages * row.bytes());
    if (row.kind() != BufferKind.ARRAY) {
      return new Buffer.OffHeap(row, arena.allocate(bytes, PAGE));
    }
    return Buffer.holdsDoubles(row)
        ? new Buffer.Doubles(row, new double[bytes / Double.BYTES])
        : new Buffer.Bytes(row, new byte[bytes]);
  }

  /** Collectively makes a window with room for one message. */
  Window window() {
    window =
        Buffer.holdsDoubles(row)
            ? world.allocateWindow(Datatype.DOUBLE, row.bytes() / Double.BYTES)
            : world.allocateWindow(Datatype.BYTE, row.bytes());
    return window;
  }

  /** Collective, so it is not for a rank that failed: that one ends the job instead. */
  void release() {
    if (window != null) {
      window.close();
    }
    arena.close();
  }
}
