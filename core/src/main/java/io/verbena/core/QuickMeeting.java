package io.verbena.core;

import io.verbena.Op;
import io.verbena.Span;
import io.verbena.collectives.Kind;
import io.verbena.collectives.Plan;
import io.verbena.core.pack.Packer;
import io.verbena.core.pack.Reducer;
import io.verbena.core.pack.Word;
import io.verbena.spi.Memory;

/**
 * The fast path of a blocking barrier, and of an allreduce that fits a cell of the {@link Board}.
 * It arrives just as the direct plan would. If the others are not there soon, or do not agree, it
 * gives false, and the plan takes over from that arrival. Unlike a {@link Routine} it looks nothing
 * up: a rank that is back at once finds the line of cells still in its cache, and saves a transfer.
 */
final class QuickMeeting {
  private static final long BARRIER_CALL = CallNote.of(Kind.BARRIER, null, 0);

  private final Engine engine;
  private final CallLog calls;
  private final Board board;
  private final boolean takesBarriers;
  private final boolean takesReductions;
  private final long scratch;

  QuickMeeting(Party party, Board board) {
    engine = party.roster().engine();
    calls = party.context().calls;
    this.board = board;
    takesBarriers = party.plans().plan(Kind.BARRIER, -1, 0, true, true).meets();
    Plan reduction = party.plans().plan(Kind.ALL_REDUCE, board.inlineBytes, 0, true, true);
    takesReductions = reduction.meets() && reduction.parts() == 1;
    scratch = engine.scratch();
  }

  private boolean isFree() {
    return board.users.isEmpty() && board.fault == null && engine.downBecause == null;
  }

  boolean tryBarrier() {
    if (!takesBarriers || !isFree()) {
      return false;
    }
    board.begin(null);
    return board.meetAtOnce(calls, BARRIER_CALL, -1, 0, 0, 0);
  }

  @SuppressWarnings("ReferenceEquality") // The same object means in place.
  boolean tryAllReduce(Span data, Span result, Op op) {
    long bytes = data.bytes();
    Reducer.Kernel kernel = Reducer.kernel(op, data.datatype());
    if (kernel == null
        || bytes == 0
        || bytes > board.inlineBytes
        || !takesReductions
        || Checks.isMixed(data.fingerprint())
        || !isFree()
        || !result.isWritableTarget()
        || engine.lifetimes.objectionTo(data) != null
        || (data != result && !isPlainResult(data, result))) {
      return false;
    }
    long cell = board.begin(null);
    if (Word.isOne(data)) {
      Memory.putLong(cell, Word.read(data));
    } else {
      Packer.pack(data, 0, cell, bytes);
    }
    long note = CallNote.of(Kind.ALL_REDUCE, op, 0);
    if (!board.meetAtOnce(calls, note, bytes, data.fingerprint(), Meetings.INLINE, -1)) {
      return false;
    }
    fold(kernel, result, bytes);
    return true;
  }

  private boolean isPlainResult(Span data, Span result) {
    return result.datatype() == data.datatype()
        && result.bytes() == data.bytes()
        && !data.overlaps(result)
        && engine.lifetimes.objectionTo(result) == null;
  }

  private void fold(Reducer.Kernel kernel, Span result, long bytes) {
    kernel.apply(board.dataOf(0), board.dataOf(1), scratch, bytes);
    for (int rank = 2; rank < board.size; rank++) {
      kernel.apply(scratch, board.dataOf(rank), scratch, bytes);
    }
    kernel.unifyNaNs(scratch, bytes);
    if (Word.isOne(result)) {
      Word.write(result, Memory.getLong(scratch));
    } else {
      Packer.unpack(result, 0, scratch, bytes);
    }
  }
}
