package io.verbena.file;

import io.verbena.Request;
import io.verbena.Span;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** Reads each window while the one before is being dealt out. The transfer lies within the file. */
final class TwoPhaseRead extends TwoPhase {
  private final List<Request> sends = new ArrayList<>();

  TwoPhaseRead(Team team, Store store, Hints hints, Transfer transfer) {
    super(team, store, hints, transfer);
  }

  @Override
  void advance(Round round, MemorySegment image) {
    if (!round.shares().isEmpty()) {
      attempt(() -> read(round, image));
    }
    finish();
    for (Round.Share share : round.shares()) {
      if (share.rank() != team.rank) {
        Span bytes = hasFailed() ? Span.empty() : share.pattern().in(image);
        sends.add(team.ranks.async().send(bytes, share.rank(), DATA_TAG));
      }
    }
    stage(round);
    for (Round.Share share : round.shares()) {
      if (share.rank() == team.rank) {
        attempt(() -> data.copyFrom(share.pattern().in(image), ownFirst(round)));
      }
    }
  }

  @Override
  Request start(Round.Part part, Span bytes) {
    return team.ranks.async().receive(bytes, part.aggregator(), DATA_TAG);
  }

  @Override
  void onArrived(Staged staged) {
    if (staged.request().status().bytes() > 0) {
      attempt(() -> data.copyFrom(staged.bytes(), staged.part().first()));
    }
  }

  @Override
  void finish() {
    clearStage();
    sends.forEach(Request::await);
    sends.clear();
  }

  private void read(Round round, MemorySegment image) throws IOException {
    MemorySegment wanted = image.asSlice(round.low(), round.high() - round.low());
    long offset = round.start() + round.low();
    long got = store.disk.steadily(() -> store.disk.read(wanted, offset));
    if (got < wanted.byteSize()) {
      throw new IOException("the file has shrunk to " + (offset + got) + " bytes during the read");
    }
  }
}
