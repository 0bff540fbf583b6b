package io.verbena.file;

import io.verbena.MpiException;
import io.verbena.Request;
import io.verbena.Span;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A collective access in rounds. In each, an aggregator holds an image of one window of the file,
 * and moves it by one system call; the ranks' messages go straight to or from their places in it.
 * It has two images, so that one round's messages travel while another's window is on its way to or
 * from the disk. A rank that fails goes on with the round, and all stop at the next.
 */
abstract class TwoPhase {
  static final int DATA_TAG = 1;

  final Team team;
  final Store store;
  final Hints hints;
  final Data data;

  private final Transfer transfer;
  private final List<Scratch.Loan> loans = new ArrayList<>();
  private @Nullable MpiException failure;

  /** This rank's parts that are in flight. They lie back to back in the stage. */
  private final List<Staged> staged = new ArrayList<>();

  private long stagedBytes;

  record Staged(Round.Part part, Span bytes, Request request) {}

  TwoPhase(Team team, Store store, Hints hints, Transfer transfer) {
    this.team = team;
    this.store = store;
    this.hints = hints;
    this.transfer = transfer;
    data = transfer.data();
  }

  /** Starts a round, and ends the one before. */
  abstract void advance(Round round, MemorySegment image);

  /** Ends the last round. */
  abstract void finish();

  /** Starts the message between the stage and a part's aggregator. */
  abstract Request start(Round.Part part, Span bytes);

  /** Takes a part whose message has completed. */
  void onArrived(Staged part) {}

  /** Gives this rank's failure, of which the others may not know yet. */
  final @Nullable MpiException run(long firstRound) {
    try {
      attempt(this::borrowBuffers);
      Round.Planner planner = new Round.Planner(team, hints, transfer);
      int turn = 0;
      for (long number = firstRound; number != Schedule.NEVER; turn ^= 1) {
        Round round = planner.plan(number, hasFailed());
        if (round == null) {
          break;
        }
        advance(round, round.shares().isEmpty() ? MemorySegment.NULL : loans.get(1 + turn).memory);
        number = round.next();
      }
      finish();
      return failure;
    } finally {
      loans.forEach(Scratch.Loan::close);
    }
  }

  /** The stage, and an aggregator's two images. */
  private void borrowBuffers() {
    int count = 1;
    for (int index = 0; index < hints.aggregators; index++) {
      count += team.aggregator(index) == team.rank ? 2 : 0;
    }
    while (loans.size() < count) {
      loans.add(store.scratch.borrow(hints.windowBytes));
    }
  }

  /** Runs a step unless an earlier one has failed, and tells whether all is still well. */
  final boolean attempt(Failures.Step step) {
    if (failure == null) {
      failure = Failures.of(step);
    }
    return failure == null;
  }

  final boolean hasFailed() {
    return failure != null;
  }

  /** Starts the messages of the parts that other ranks aggregate, waiting for room as needed. */
  final void stage(Round round) {
    for (Round.Part part : round.parts()) {
      if (part.aggregator() != team.rank) {
        if (stagedBytes + part.bytes() > hints.windowBytes) {
          clearStage();
        }
        Span bytes = Data.bytesOf(loans.getFirst().memory, stagedBytes, part.bytes());
        staged.add(new Staged(part, bytes, start(part, bytes)));
        stagedBytes += part.bytes();
      }
    }
  }

  final void clearStage() {
    for (Staged part : staged) {
      part.request.await();
      onArrived(part);
    }
    staged.clear();
    stagedBytes = 0;
  }

  /** Where the part that this rank aggregates itself starts in its data. */
  final long ownFirst(Round round) {
    for (Round.Part part : round.parts()) {
      if (part.aggregator() == team.rank) {
        return part.first();
      }
    }
    throw new IllegalStateException("this rank has no part in its own window");
  }
}
