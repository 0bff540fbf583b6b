package io.verbena.core;

import io.verbena.memreg.BufferPool;
import io.verbena.spi.Memory;
import org.jspecify.annotations.Nullable;

/**
 * Two buffers that change hands between the two ranks of a {@link Board}. A rank that is shown data
 * on one keeps it, and shows its own next data there: having just read those cache lines, it need
 * not fetch them to write. Each rank makes one, at its first need. One that is shown at a meeting
 * that fails is never used again.
 */
final class Trays {
  static final int NONE = -1;

  static final long BYTES = 128 << 10;

  private final Engine engine;
  private final Board board;

  /** By the rank that made it; zero until it is seen. */
  private final long[] addresses = new long[2];

  private BufferPool.@Nullable Buffer own;

  // Those that this rank may write to.
  private int newest = NONE;
  private int older = NONE;

  Trays(Engine engine, Board board) {
    this.engine = engine;
    this.board = board;
  }

  /** Gives one that this rank is about to hand over, or {@link #NONE}. */
  int take() {
    if (newest == NONE && own == null) {
      make();
      return board.rank;
    }
    int taken = newest;
    newest = older;
    older = NONE;
    return taken;
  }

  private void make() {
    own = engine.pool.take(BYTES + Memory.CACHE_LINE);
    long address = Memory.alignUp(own.address(), Memory.CACHE_LINE);
    addresses[board.rank] = address;
    Memory.putLong(board.trayWordOf(board.rank), engine.neighbours.export(address, BYTES));
  }

  /** The peer has shown data on it, at a meeting that went well. */
  void keep(int tray) {
    older = newest;
    newest = tray;
  }

  long addressOf(int tray) {
    if (addresses[tray] == 0) {
      addresses[tray] = board.resolve(tray, Memory.getLong(board.trayWordOf(tray)));
    }
    return addresses[tray];
  }

  /** Both ranks have left the board. */
  void free() {
    if (own != null) {
      engine.pool.release(own);
    }
  }
}
