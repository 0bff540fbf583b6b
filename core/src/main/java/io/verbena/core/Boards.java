package io.verbena.core;

import java.util.ArrayDeque;

/**
 * A rank's {@link Board}s: those that a collective waits at, and those that are yet to be freed.
 */
final class Boards {
  /** So many retired boards are looked at for each new one, which keeps up with them. */
  private static final int SWEEP = 4;

  private final Engine engine;
  private final Fifo<Board> active = new Fifo<>();
  private final ArrayDeque<Board> retired = new ArrayDeque<>();

  Boards(Engine engine) {
    this.engine = engine;
  }

  /** All ranks ask first for the same collective. */
  Board of(BlockingCollectives on) {
    Board board = on.context.board;
    if (board == null) {
      for (int left = Math.min(SWEEP, retired.size()); left > 0; left--) {
        Board old = retired.removeFirst();
        if (!old.tryFree()) {
          retired.addLast(old);
        }
      }
      board = new Board(on);
      on.context.board = board;
      board.open(on);
    }
    return board;
  }

  void retire(Board board) {
    if (engine.downBecause == null) {
      board.leave();
      retired.addLast(board);
    }
  }

  /** Has the board polled until nobody waits at it. */
  void watch(Board board) {
    if (board.fifo == null) {
      active.add(board);
    }
    engine.noteChores();
  }

  boolean isIdle() {
    return active.isEmpty();
  }

  /** Gives zero if nothing moved. */
  int poll() {
    int moved = 0;
    for (Board board = active.first(), next; board != null; board = next) {
      for (Meetings first; (first = board.users.first()) != null && first.resume(); ) {
        moved++;
      }
      next = active.after(board);
      if (board.users.isEmpty()) {
        active.remove(board);
      }
    }
    return moved;
  }

  /** Tells whether it is safe to sleep now. If not, it will be after a short pause. */
  boolean announceSleep() {
    boolean safe = true;
    for (Board board = active.first(); board != null; board = active.after(board)) {
      safe &= board.announceSleep();
    }
    return safe;
  }
}
